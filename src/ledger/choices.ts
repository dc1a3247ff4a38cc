import type { DialogOption } from '../agents/reading.ts';
import type { Database } from './database.ts';

const COLUMNS = [
  'at',
  'agent',
  'key',
  'by',
  'dialog',
  'question',
  'subject',
  'number',
  'label',
  'effect',
] as const;
const NAMES = COLUMNS.map((column) => `"${column}"`).join(', ');

/** The answers that people gave to dialogs. */
export class Choices {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Returns its sequence number. */
  add(choice: Omit<Choice, 'closed'>): number {
    const sql = `INSERT INTO choices (${NAMES}) VALUES (${COLUMNS.map(() => '?').join(', ')}) RETURNING seq`;
    return this.#db.all<{ seq: number }>(sql, ...COLUMNS.map((column) => choice[column]))[0]?.seq ?? 0;
  }

  markClosed(seq: number): void {
    this.#db.run('UPDATE choices SET closed = 1 WHERE seq = ?', seq);
  }

  remove(seq: number): void {
    this.#db.run('DELETE FROM choices WHERE seq = ?', seq);
  }

  /** Oldest first. */
  since(time: number): Choice[] {
    const sql = `SELECT ${NAMES}, closed FROM choices WHERE at >= ? ORDER BY seq`;
    return this.#db
      .all<Omit<Choice, 'closed'> & { closed: number }>(sql, time)
      .map((row) => ({ ...row, closed: row.closed === 1 }));
  }
}

/** A person's answer to a dialog, as `choose --json` prints it. */
export interface Choice extends DialogOption {
  at: number;
  /** The agent's name. */
  agent: string;
  key: string;
  /** The user who chose. */
  by: string;
  /** The dialog's id. */
  dialog: string;
  question: string;
  subject: string;
  /** The dialog was seen to close after the key. */
  closed: boolean;
}
