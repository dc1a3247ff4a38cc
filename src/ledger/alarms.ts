import { existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, isSystemError } from '../system/errors.ts';
import { digestOf } from '../system/text.ts';
import { Table } from './database.ts';

const COLUMNS = 'message AS id, cause, recipient AS "to", detail, at';
/**
 * Cancelling a message settles its alarms, until it is retried. Work that goes on again settles that of its end, and a
 * hold that lifts settles its own.
 */
export const STANDING = `acknowledgedAt IS NULL AND NOT EXISTS (SELECT 1 FROM messages WHERE messages.id = alarms.message
  AND (status = 'cancelled' OR (alarms.cause = 'held' AND reason IS NOT 'held')
    OR (alarms.cause IN ('failed', 'unfinished', 'plan-stuck') AND outcome IN ('working', 'blocked', 'answered'))))`;

/** It failed, or was to be seen through and ended some other way. The ledger has an index on these very words. */
const ENDED_BADLY = `outcome = 'failed' OR (outcome IN ('interrupted', 'unknown') AND json_extract(options, '$.recover'))`;

/** It has a due time, and its turn has ended with no answer by then. The ledger has an index on these very words. */
const ENDED_UNANSWERED_BY_DUE = `outcome IN ('answered', 'interrupted', 'unknown')
  AND json_extract(options, '$.due') IS NOT NULL AND (outcome <> 'answered' OR outcomeAt > json_extract(options, '$.due'))`;

export type AlarmCause =
  | 'overdue'
  | 'deadline'
  | 'expired'
  | 'unconfirmed'
  | 'stranded'
  | 'refused'
  | 'leftover'
  | 'failed'
  | 'unfinished'
  | 'blocked'
  | 'stalled'
  | 'due'
  | 'rounds'
  | 'held'
  | 'plan-stuck';

/** Something went wrong with a message, and a person has yet to say that they know. */
export interface Alarm {
  /** The message's id. */
  id: string;
  cause: AlarmCause;
  to: string;
  /** The whole of it in one sentence. */
  detail: string;
  at: number;
}

/** Something went wrong with readback itself, and with no one message. It stands until mended or acknowledged. */
export interface Warning {
  /** A notification failed, the courier keeps dying, the ledger was replaced, or a profile or transcript cannot be read. */
  kind:
    | 'on_alarm'
    | 'desktop'
    | 'webhook'
    | 'courier'
    | 'ledger-replaced'
    | `${'profile' | 'transcript'}:${string}`;
  /** The cause and the remedy. */
  detail: string;
  at: number;
}

export class Alarms extends Table {
  /** A courier asks about each overdue message in every round, and an alarm that was raised stays so. */
  readonly #raised = new Set<string>();
  readonly #marked = new Set<string>();

  has(id: string, cause: AlarmCause): boolean {
    // An edit of the due time takes this one back.
    if (cause === 'due') return this.raisedAt(id, cause) !== undefined;
    const key = `${this.db.generation} ${id} ${cause}`;
    if (!this.#raised.has(key) && this.raisedAt(id, cause) !== undefined) this.#raised.add(key);
    return this.#raised.has(key);
  }

  /** False where this message has raised this alarm before. */
  raise({ id, cause, to, detail, at }: Alarm): boolean {
    const sql = 'INSERT OR IGNORE INTO alarms (message, cause, recipient, detail, at) VALUES (?, ?, ?, ?, ?)';
    return this.db.run(sql, id, cause, to, detail, at) > 0;
  }

  /** When a message last raised this alarm. */
  raisedAt(id: string, cause: AlarmCause): number | undefined {
    const sql = 'SELECT at FROM alarms WHERE message = ? AND cause = ?';
    return this.db.one<Alarm>(sql, id, cause)?.at;
  }

  /** Makes way for the same alarm about something new, if it was raised before `time`. */
  dropIfBefore(id: string, cause: AlarmCause, time: number): void {
    this.db.run('DELETE FROM alarms WHERE message = ? AND cause = ? AND at < ?', id, cause, time);
  }

  /** The ids of the messages whose work has ended, and that have yet to raise an alarm for that or for their due time. */
  owed(): string[] {
    const lacks = (test: string): string =>
      `NOT EXISTS (SELECT 1 FROM alarms WHERE message = id AND ${test})`;
    const sql = `SELECT id FROM messages INDEXED BY messages_ended_badly WHERE (${ENDED_BADLY})
        AND json_extract(options, '$.continues') IS NULL
        AND ${lacks("alarms.cause = iif(outcome = 'failed', 'failed', 'unfinished') AND at >= outcomeAt")}
      UNION ALL SELECT id FROM messages WHERE ${ENDED_UNANSWERED_BY_DUE} AND ${lacks("alarms.cause = 'due'")}`;
    return [...new Set(this.db.all<{ id: string }>(sql).map(({ id }) => id))];
  }

  /** Oldest first. */
  unacknowledged(): Alarm[] {
    return this.db.all(`SELECT ${COLUMNS} FROM alarms WHERE ${STANDING} ORDER BY at`);
  }

  /** All the alarms of one message, or with no id of every message. Returns them. */
  acknowledge(id?: string): Alarm[] {
    const sql = `UPDATE alarms SET acknowledgedAt = ? WHERE ${STANDING} AND message = coalesce(?, message) RETURNING ${COLUMNS}`;
    return this.db.transaction(() => this.db.all(sql, Date.now(), id ?? null));
  }

  /** True for the one process that gets to announce `what`. */
  claim(what: string): boolean {
    const sql = 'INSERT OR IGNORE INTO announcements VALUES (?, ?)';
    return !this.isClaimed(what) && this.db.run(sql, what, Date.now()) > 0;
  }

  isClaimed(what: string): boolean {
    return (
      this.db.one('SELECT 1 FROM announcements WHERE what = ?', what) !== undefined || this.isMarked(what)
    );
  }

  /** `claim` for a full disk, which still has room for an empty file. Failing that, only this process remembers. */
  mark(what: string): boolean {
    if (this.isClaimed(what)) return false;
    this.#marked.add(what);
    try {
      writeFileSync(this.#markFor(what), '', { flag: 'wx', mode: 0o600 });
      return true;
    } catch (error) {
      if (!isSystemError(error)) throw error;
      return codeOf(error) !== 'EEXIST';
    }
  }

  isMarked(what: string): boolean {
    return this.#marked.has(what) || existsSync(this.#markFor(what));
  }

  #markFor(what: string): string {
    return join(dirname(this.db.path), `announced-${digestOf(what)}`);
  }
}

/** The latest warning of each kind. */
export class Warnings extends Table {
  /** Oldest first. */
  all(): Warning[] {
    return this.db.all('SELECT kind, detail, at FROM warnings ORDER BY at');
  }

  put({ kind, detail, at }: Warning): void {
    this.db.run('REPLACE INTO warnings VALUES (?, ?, ?)', kind, detail, at);
  }

  /** Removes one kind, or with none all of them. Returns them. */
  clear(kind?: Warning['kind']): Warning[] {
    const cleared = this.all().filter((warning) => kind === undefined || warning.kind === kind);
    for (const warning of cleared) this.db.run('DELETE FROM warnings WHERE kind = ?', warning.kind);
    return cleared;
  }
}
