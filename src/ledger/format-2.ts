import type { HistoryRow } from '../agents/reading.ts';
import { systemClock } from '../clock.ts';
import { lengthOf } from '../files/lines.ts';
import { redacted } from '../message/baseline.ts';
import type { Tracking } from '../message/progress.ts';
import { ENDED_UNANSWERED_BY_DUE } from './alarms.ts';
import type { Database } from './database.ts';

const STATEMENTS = [
  'ALTER TABLE messages ADD COLUMN senderKey TEXT',
  'ALTER TABLE messages ADD COLUMN typedSeq INTEGER',
  'ALTER TABLE messages ADD COLUMN record TEXT',
  'ALTER TABLE messages ADD COLUMN outcome TEXT',
  'ALTER TABLE messages ADD COLUMN outcomeDetail TEXT',
  'ALTER TABLE messages ADD COLUMN outcomeAt INTEGER',
  'ALTER TABLE messages ADD COLUMN answer TEXT',
  'ALTER TABLE messages ADD COLUMN answerSource TEXT',
  'ALTER TABLE messages ADD COLUMN answerCut INTEGER NOT NULL DEFAULT 0',
  'ALTER TABLE messages ADD COLUMN releasedAt INTEGER',
  'ALTER TABLE messages ADD COLUMN greenShown INTEGER NOT NULL DEFAULT 0',
  "UPDATE messages SET typedSeq = typedAt, outcome = iif(status = 'delivered', 'unknown', NULL)",
  'DROP INDEX messages_typed',
  'CREATE INDEX messages_typed ON messages (agent, typedSeq) WHERE typedSeq IS NOT NULL',
  'CREATE INDEX messages_by_record ON messages (record) WHERE record IS NOT NULL',
  "CREATE INDEX messages_failed ON messages (seq) WHERE outcome = 'failed'",
  "CREATE INDEX messages_under_way ON messages (agent) WHERE outcome IN ('working', 'blocked')",
  "CREATE INDEX messages_ended ON messages (agent, outcomeAt) WHERE outcome IN ('answered', 'failed')",
  `CREATE INDEX messages_past_due ON messages (seq) WHERE ${ENDED_UNANSWERED_BY_DUE}`,
  'CREATE INDEX messages_by_answer ON messages (answer) WHERE answer IS NOT NULL',
  'ALTER TABLE agents ADD COLUMN sinceKnown INTEGER NOT NULL DEFAULT 0',
  'ALTER TABLE agents ADD COLUMN lastTurn TEXT',
  'ALTER TABLE agents ADD COLUMN lastTurnDetail TEXT',
  'ALTER TABLE agents ADD COLUMN lastTurnAt INTEGER',
  'ALTER TABLE agents ADD COLUMN turnEndedAt INTEGER',
  'ALTER TABLE agents ADD COLUMN turnDigest TEXT',
  'ALTER TABLE agents ADD COLUMN turnDueAt INTEGER',
  'ALTER TABLE agents ADD COLUMN readAt INTEGER',
  'ALTER TABLE agents ADD COLUMN limitDigest TEXT',
  'ALTER TABLE agents ADD COLUMN limitAt INTEGER',
  'ALTER TABLE agents ADD COLUMN isNameGiven INTEGER NOT NULL DEFAULT 0',
  'ALTER TABLE agents ADD COLUMN slot TEXT',
  'CREATE TABLE surveys (socket TEXT PRIMARY KEY, at INTEGER NOT NULL)',
  `CREATE TABLE openings (agent TEXT PRIMARY KEY, digest TEXT, openedTick REAL NOT NULL, changedTick REAL NOT NULL)`,
  `CREATE TABLE choices (seq INTEGER PRIMARY KEY, at INTEGER NOT NULL, agent TEXT NOT NULL, "key" TEXT NOT NULL,
    "by" TEXT NOT NULL, dialog TEXT NOT NULL, question TEXT NOT NULL, subject TEXT NOT NULL, number INTEGER NOT NULL,
    label TEXT NOT NULL, effect TEXT NOT NULL, closed INTEGER NOT NULL DEFAULT 0)`,
  'CREATE INDEX choices_by_age ON choices (at)',
  'CREATE TABLE warnings (kind TEXT PRIMARY KEY, detail TEXT NOT NULL, at INTEGER NOT NULL)',

  // What the process that migrates has yet to do outside this transaction. If it dies, the next one does it.
  'CREATE TABLE upgrade_tasks (task TEXT NOT NULL, socket TEXT, pid INTEGER)',
  `INSERT INTO upgrade_tasks SELECT 'end-courier', substr(resource, length('detached ') + 1), pid
    FROM leases WHERE resource LIKE 'detached %'`,
  `INSERT INTO upgrade_tasks (task) SELECT column1 FROM (VALUES ('start-couriers'), ('erase'))
    WHERE EXISTS (SELECT 1 FROM messages)`,
  'DELETE FROM leases',
];

/** The `watch` column of format 1. */
interface Format1Tracking
  extends Pick<Tracking, 'size' | 'presses' | 'busyAtPress' | 'leftBox' | 'transcripts' | 'needsRecord'> {
  baselines: { at: number; rows: HistoryRow[] }[];
  /** That many records after the marks belong to other messages with the same text. */
  recordsSpent: number;
  veiled?: boolean;
}

export function toFormat2(db: Database): void {
  for (const sql of STATEMENTS) db.run(sql);
  const tracked = db.all<{ id: string; typedAt: number; watch: string; text: string }>(
    'SELECT id, typedAt, watch, text FROM messages JOIN texts ON digest = wire WHERE watch IS NOT NULL',
  );
  for (const { id, typedAt, watch, text } of tracked)
    db.run(
      'UPDATE messages SET watch = ? WHERE id = ?',
      JSON.stringify(upgrade(JSON.parse(watch), typedAt, text)),
      id,
    );
}

/** Format 1 kept the pane's rows as they were, and its times were times of day. */
function upgrade(
  { baselines, recordsSpent, veiled, ...same }: Format1Tracking,
  typedAt: number,
  text: string,
): Tracking {
  const tickAt = (at: number): number => systemClock.tick() - Math.max(0, systemClock.now() - at);
  const ends = Object.keys(same.transcripts).map((path) => [path, lengthOf(path)]);
  return {
    ...same,
    pastedTick: tickAt(typedAt),
    baselines: baselines.map(({ at, rows }) => redacted({ tick: tickAt(at), rows }, text)),
    // Format 1 did not say which records those were, so none that is there already may count.
    transcripts: recordsSpent > 0 ? Object.fromEntries(ends) : same.transcripts,
    partlyHidden: veiled,
  };
}
