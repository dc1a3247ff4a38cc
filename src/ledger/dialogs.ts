import type { DialogOption } from '../agents/reading.ts';
import { Table } from './database.ts';

const CHOICE_COLUMNS =
  'at, agent, "key", "by", dialog, question, subject, number, label, effect, numbers, text';

/** The last dialog that was seen in an agent. Its times are ticks, which all processes share. */
export interface Opening {
  agent: string;
  /** Of what it shows. Null once it has closed. */
  digest: string | null;
  openedTick: number;
  /** When it was first seen open, or closed. */
  changedTick: number;
}

/** A person's answer to a dialog, as `choose --json` prints it. */
export interface Choice extends Pick<DialogOption, 'number' | 'label' | 'effect'> {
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
  /** The checkboxes that were ticked. `number` is then the first, and `label` lists them all. */
  numbers?: number[] | undefined;
  /** The reply that was typed, which also stands in `label`. */
  text?: string | undefined;
  /** The dialog was seen to close after the key. */
  closed: boolean;
}

type ChoiceRow = Omit<Choice, 'numbers' | 'text' | 'closed'> & {
  numbers: string | null;
  text: string | null;
  closed: number;
};

/** Lets all processes agree on whether a dialog is still the same one. */
export class Openings extends Table {
  of(agent: string): Opening | undefined {
    return this.db.one('SELECT * FROM openings WHERE agent = ?', agent);
  }

  agentsAtDialog(): Set<string> {
    const rows = this.db.all<{ agent: string }>('SELECT agent FROM openings WHERE digest IS NOT NULL');
    return new Set(rows.map(({ agent }) => agent));
  }

  /** A look from before the last change counts for nothing, here and in `close`. */
  open(agent: string, digest: string, tick: number): void {
    const sql = `INSERT INTO openings VALUES (?1, ?2, ?3, ?3) ON CONFLICT (agent)
      DO UPDATE SET digest = ?2, openedTick = ?3, changedTick = ?3 WHERE digest IS NOT ?2 AND changedTick < ?3`;
    this.db.run(sql, agent, digest, tick);
  }

  close(agent: string, tick: number): void {
    const sql = 'UPDATE openings SET digest = NULL, changedTick = ?2 WHERE agent = ?1 AND changedTick <= ?2';
    this.db.run(sql, agent, tick);
  }
}

/** The answers that people gave to dialogs. */
export class Choices extends Table {
  /** Returns its sequence number. */
  add(choice: Omit<Choice, 'closed'>): number {
    const { at, agent, key, by, dialog, question, subject, number, label, effect, numbers, text } = choice;
    const more = [numbers ? JSON.stringify(numbers) : null, text ?? null];
    const values = [at, agent, key, by, dialog, question, subject, number, label, effect, ...more];
    const sql = `INSERT INTO choices (${CHOICE_COLUMNS}) VALUES (${values.map(() => '?').join(', ')}) RETURNING seq`;
    return this.db.one<{ seq: number }>(sql, ...values)?.seq ?? 0;
  }

  markClosed(seq: number): void {
    this.db.run('UPDATE choices SET closed = 1 WHERE seq = ?', seq);
  }

  remove(seq: number): void {
    this.db.run('DELETE FROM choices WHERE seq = ?', seq);
  }

  /** Oldest first. */
  since(time: number): Choice[] {
    const sql = `SELECT ${CHOICE_COLUMNS}, closed FROM choices WHERE at >= ? ORDER BY seq`;
    return this.db.all<ChoiceRow>(sql, time).map(({ numbers, text, ...row }) => ({
      ...row,
      ...(numbers !== null && { numbers: JSON.parse(numbers) }),
      ...(text !== null && { text }),
      closed: row.closed === 1,
    }));
  }
}
