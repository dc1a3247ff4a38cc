import { replaceCouriers, type Sql } from './migration.ts';

const BAD_ENDS: Record<string, string> = {
  'which is no longer in the ledger': 'missing',
  'which was cancelled': 'cancelled',
  'which has expired': 'expired',
  'which its host refused': 'host-refused',
  'whose turn failed': 'failed',
  'whose turn was interrupted': 'interrupted',
  'whose outcome is not known': 'unknown',
};

const NEW_COLUMNS = [
  'failure TEXT',
  'waitsFor TEXT',
  'resumesAt INTEGER',
  'progressAt INTEGER',
  'stall TEXT',
  'bookmark TEXT',
  'work TEXT',
  'stamp INTEGER NOT NULL DEFAULT 0',
  'answerAsks INTEGER NOT NULL DEFAULT 0',
];

const NEW_AGENT_COLUMNS = [
  'failure TEXT',
  'waitsFor TEXT',
  'resumesAt INTEGER',
  'answerAsks INTEGER NOT NULL DEFAULT 0',
];

/** Format 2 kept causes as English sentences. Format 3 keeps them as tagged JSON, and says more of each outcome. */
export function toFormat3(db: Sql): void {
  replaceCouriers(db);
  db.run(`CREATE TABLE started (
    socket TEXT NOT NULL, name TEXT NOT NULL, startedAt INTEGER NOT NULL, command TEXT NOT NULL, cwd TEXT NOT NULL,
    movedTo TEXT, kind TEXT NOT NULL, place TEXT, agent TEXT, sessionId TEXT, sessionPath TEXT, sessionAgent TEXT,
    ended TEXT, since INTEGER NOT NULL, revivals INTEGER NOT NULL, PRIMARY KEY (socket, name))`);
  for (const column of NEW_COLUMNS) db.run(`ALTER TABLE messages ADD COLUMN ${column}`);
  db.run(`CREATE TABLE posts (id INTEGER PRIMARY KEY AUTOINCREMENT, socket TEXT NOT NULL, news TEXT NOT NULL,
    at INTEGER NOT NULL, nextAt INTEGER NOT NULL, tries INTEGER NOT NULL DEFAULT 0)`);
  db.run(`CREATE INDEX messages_ended_badly ON messages (seq)
    WHERE outcome = 'failed' OR (outcome IN ('interrupted', 'unknown') AND json_extract(options, '$.recover'))`);
  db.run("CREATE INDEX messages_gone_wrong ON messages (agent) WHERE outcome IN ('failed', 'unknown')");
  db.run(`CREATE INDEX messages_briefs ON messages (coalesce(json_extract(options, '$.told') = 'answered', 0))
    WHERE json_extract(options, '$.manager') IS NOT NULL`);
  db.run(`CREATE TABLE plans (id TEXT PRIMARY KEY, socket TEXT NOT NULL, path TEXT NOT NULL, name TEXT NOT NULL,
    startedAt INTEGER NOT NULL, cancelledAt INTEGER, endedAt INTEGER)`);
  db.run(`CREATE INDEX messages_by_plan ON messages (json_extract(options, '$.plan.id'))
    WHERE json_extract(options, '$.plan.id') IS NOT NULL`);
  db.run(`CREATE INDEX messages_by_own_answer ON messages (json_extract(work, '$.turn.answer.digest'))
    WHERE work IS NOT NULL`);
  db.run("CREATE INDEX events_of_limits ON events (message) WHERE kind = 'usage-limit'");
  for (const column of ['numbers TEXT', 'text TEXT']) db.run(`ALTER TABLE choices ADD COLUMN ${column}`);
  db.run('CREATE TABLE pause (at INTEGER NOT NULL, "by" TEXT NOT NULL)');
  for (const column of NEW_AGENT_COLUMNS) db.run(`ALTER TABLE agents ADD COLUMN ${column}`);
  db.run(`UPDATE messages SET waitsFor = 'dialog' WHERE outcome = 'blocked'`);
  db.run(`UPDATE messages SET failure = iif(outcomeDetail GLOB 'usage limit*', 'usage-limit', 'other')
    WHERE outcome = 'failed'`);
  db.run(`UPDATE messages SET options = json_set(json_remove(options, '$.remote.slash'), '$.slash', json('true'))
    WHERE json_extract(options, '$.remote.slash')`);
  const sql = 'SELECT id, reason, cause FROM messages WHERE cause IS NOT NULL';
  for (const { id, reason, cause } of db.all<{ id: string; reason: string; cause: string }>(sql)) {
    const data = dataFor(reason, cause) || { is: 'quoted', words: cause };
    db.run('UPDATE messages SET cause = ? WHERE id = ?', JSON.stringify(data), id);
  }
}

/** Only what code acts on needs a tag. Any other sentence is kept word for word. */
function dataFor(reason: string, cause: string): object | undefined {
  if (reason === 'scheduled') return { is: 'not-yet-time' };
  if (reason === 'after') {
    const [ids = '', notOnHost] = cause.split(', which ');
    return { is: notOnHost ? 'not-on-host' : 'unanswered', ids: ids.split(', ') };
  }
  const [, notice] = /^usage limit: (.*)/.exec(cause) ?? [];
  if (reason === 'blocked' && notice) return { is: 'usage-limit', notice };
  if (reason !== 'held') return undefined;
  const [, failed] = /^a turn before it failed \((\w+)\)$/.exec(cause) ?? [];
  if (failed) return { is: 'failure-before', id: failed };
  const [, id, words = ''] = /^it was to go after (\w+), (.+)$/.exec(cause) ?? [];
  return BAD_ENDS[words] ? { is: 'bad-end', id, end: BAD_ENDS[words] } : undefined;
}
