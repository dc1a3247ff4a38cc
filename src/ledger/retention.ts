import type { Database } from './database.ts';

const RETENTION_MS = 30 * 24 * 3_600_000;
/** At a time, so that no send waits for a large clear-out. */
const MOST_DROPPED = 200;

/** Drops messages that were delivered or cancelled over 30 days ago. An open one stays, as does a delivered one with an alarm. */
export function dropOldMessages(db: Database, now: number): void {
  const cutoff = now - RETENTION_MS;
  const old = `SELECT seq FROM messages INDEXED BY messages_by_age
    WHERE updatedAt < ? AND status IN ('delivered', 'cancelled')
      AND (status = 'cancelled' OR id NOT IN (SELECT message FROM alarms WHERE acknowledgedAt IS NULL))
    LIMIT ${MOST_DROPPED}`;
  const unused = `DELETE FROM texts WHERE digest = ?1
    AND NOT EXISTS (SELECT 1 FROM messages WHERE body = ?1) AND NOT EXISTS (SELECT 1 FROM messages WHERE wire = ?1)
    AND NOT EXISTS (SELECT 1 FROM messages WHERE answer = ?1)`;
  if (!db.one(old, cutoff) && !db.one('SELECT 1 FROM announcements WHERE at < ?', cutoff)) return;
  db.transaction(() => {
    const dropped = db.all<{ body: string; wire: string; answer: string | null }>(
      `DELETE FROM messages WHERE seq IN (${old}) RETURNING body, wire, answer`,
      cutoff,
    );
    for (const digest of new Set(dropped.flatMap(({ body, wire, answer }) => [body, wire, answer ?? body])))
      db.run(unused, digest);
    db.run('DELETE FROM announcements WHERE at < ?', cutoff);
  });
}

export function dropOldChoices(db: Database, now: number): void {
  const cutoff = now - RETENTION_MS;
  if (db.one('SELECT 1 FROM choices WHERE at < ?', cutoff))
    db.transaction(() => db.run('DELETE FROM choices WHERE at < ?', cutoff));
}
