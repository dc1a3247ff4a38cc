import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { replaceCouriers, type Sql } from './migration.ts';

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
  `CREATE INDEX messages_past_due ON messages (seq) WHERE outcome IN ('answered', 'interrupted', 'unknown')
  AND json_extract(options, '$.due') IS NOT NULL AND (outcome <> 'answered' OR outcomeAt > json_extract(options, '$.due'))`,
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
  'CREATE TABLE upgrade_tasks (task TEXT NOT NULL, socket TEXT, pid INTEGER)',
  "INSERT INTO upgrade_tasks (task) SELECT 'erase' WHERE EXISTS (SELECT 1 FROM messages)",
];

type ScreenRow = { text: string; opens: string | null };

/** The parts of format 1's `watch` column that change. */
interface Format1Watch {
  baselines: { at: number; rows: ScreenRow[] }[];
  transcripts: Record<string, number>;
  /** That many records after the marks belong to other messages with the same text. */
  recordsSpent: number;
  veiled?: boolean;
}

export function toFormat2(db: Sql): void {
  for (const sql of STATEMENTS) db.run(sql);
  replaceCouriers(db);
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
  { baselines, recordsSpent, veiled, ...same }: Format1Watch,
  typedAt: number,
  text: string,
): object {
  const tickAt = (at: number): number => Number(process.hrtime.bigint()) / 1e6 - Math.max(0, Date.now() - at);
  const ends = Object.keys(same.transcripts).map((path) => [
    path,
    existsSync(path) ? statSync(path).size : 0,
  ]);
  const whole = compacted(text);
  return {
    ...same,
    pastedTick: tickAt(typedAt),
    baselines: baselines.map(({ at, rows }) => ({
      tick: tickAt(at),
      rows: rows.map((row) => redacted(row, whole)),
    })),
    // Format 1 did not say which records those were, so none that is there already may count.
    transcripts: recordsSpent > 0 ? Object.fromEntries(ends) : same.transcripts,
    partlyHidden: veiled,
  };
}

/** Format 2 stores a digest of each row that is neither part of the message nor a count of its hidden lines. */
function redacted(row: ScreenRow, whole: string): ScreenRow {
  const text = compacted(row.text);
  const isCount = /^\(?(…|\.\.\.|⋮)(\+?\d+\p{L}{0,8})?\)?$/u.test(text);
  if (isCount || whole.includes(text.replace(/(…|\.\.\.)$/, ''))) return row;
  return {
    text: `\x01${createHash('sha256').update(text).digest('base64url').slice(0, 12)}`,
    opens: row.opens,
  };
}

function compacted(text: string): string {
  return text
    .normalize('NFC')
    .replace(/\u200d\p{Extended_Pictographic}|[\p{Emoji_Modifier}\p{Regional_Indicator}\p{M}]/gu, '')
    .normalize('NFC')
    .replace(/[\s\p{Cf}\p{Variation_Selector}]+/gu, '');
}
