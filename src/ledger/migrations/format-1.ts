export const FORMAT_1: string = `
  CREATE TABLE texts (digest TEXT PRIMARY KEY, text TEXT NOT NULL);

  CREATE TABLE messages (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    batch TEXT NOT NULL,
    sender TEXT NOT NULL,
    recipient TEXT NOT NULL,
    socket TEXT NOT NULL,
    agent TEXT NOT NULL,
    pane TEXT NOT NULL,
    kind TEXT NOT NULL,
    cwd TEXT NOT NULL,
    body TEXT NOT NULL,
    wire TEXT NOT NULL,
    preview TEXT NOT NULL,
    options TEXT NOT NULL,
    notes TEXT NOT NULL,
    idempotencyKey TEXT,
    code TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT,
    cause TEXT,
    typedAt INTEGER,
    late INTEGER NOT NULL,
    ticket INTEGER,
    watch TEXT,
    shown TEXT,
    evidence TEXT,
    createdAt INTEGER NOT NULL,
    updatedAt INTEGER NOT NULL
  );
  CREATE INDEX messages_open ON messages (seq) WHERE status NOT IN ('delivered', 'cancelled');
  CREATE INDEX messages_sending ON messages (seq) WHERE status = 'sending';
  CREATE INDEX messages_watched ON messages (agent) WHERE watch IS NOT NULL;
  CREATE INDEX messages_typed ON messages (agent, typedAt) WHERE typedAt IS NOT NULL;
  CREATE INDEX messages_by_body ON messages (body, updatedAt);
  CREATE INDEX messages_by_wire ON messages (wire);
  CREATE INDEX messages_by_batch ON messages (batch);
  CREATE INDEX messages_by_key ON messages (idempotencyKey) WHERE idempotencyKey IS NOT NULL;
  CREATE INDEX messages_by_age ON messages (updatedAt);

  CREATE TABLE events (
    message TEXT NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    detail TEXT NOT NULL
  );
  CREATE INDEX events_by_message ON events (message);

  CREATE TABLE alarms (
    message TEXT NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
    cause TEXT NOT NULL,
    recipient TEXT NOT NULL,
    detail TEXT NOT NULL,
    at INTEGER NOT NULL,
    acknowledgedAt INTEGER,
    PRIMARY KEY (message, cause)
  );
  CREATE INDEX alarms_unacknowledged ON alarms (at) WHERE acknowledgedAt IS NULL;
  CREATE TABLE announcements (what TEXT PRIMARY KEY, at INTEGER NOT NULL);

  CREATE TABLE leases (
    ticket INTEGER PRIMARY KEY AUTOINCREMENT,
    resource TEXT NOT NULL,
    pid INTEGER NOT NULL,
    expiresAt INTEGER NOT NULL
  );
  CREATE INDEX leases_by_resource ON leases (resource);

  CREATE TABLE agents (
    key TEXT PRIMARY KEY,
    socket TEXT NOT NULL,
    name TEXT NOT NULL,
    pane TEXT NOT NULL,
    kind TEXT NOT NULL,
    session TEXT NOT NULL,
    window TEXT NOT NULL,
    cwd TEXT NOT NULL,
    pid INTEGER NOT NULL,
    state TEXT NOT NULL,
    since INTEGER NOT NULL,
    draftDigest TEXT,
    draftSince INTEGER,
    seenAt INTEGER NOT NULL
  );
  `;
