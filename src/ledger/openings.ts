import type { Database } from './database.ts';

/** The last dialog that was seen in an agent. Its times are ticks, which all processes share. */
export interface Opening {
  agent: string;
  /** Of what it shows. Null once it has closed. */
  digest: string | null;
  openedTick: number;
  /** When it was first seen open, or closed. */
  changedTick: number;
}

/** Lets all processes agree on whether a dialog is still the same one. */
export class Openings {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  of(agent: string): Opening | undefined {
    return this.#db.all<Opening>('SELECT * FROM openings WHERE agent = ?', agent)[0];
  }

  agentsAtDialog(): Set<string> {
    const rows = this.#db.all<{ agent: string }>('SELECT agent FROM openings WHERE digest IS NOT NULL');
    return new Set(rows.map(({ agent }) => agent));
  }

  /** A look from before the last change counts for nothing, here and in `close`. */
  open(agent: string, digest: string, tick: number): void {
    const sql = `INSERT INTO openings VALUES (?1, ?2, ?3, ?3) ON CONFLICT (agent)
      DO UPDATE SET digest = ?2, openedTick = ?3, changedTick = ?3 WHERE digest IS NOT ?2 AND changedTick < ?3`;
    this.#db.run(sql, agent, digest, tick);
  }

  close(agent: string, tick: number): void {
    const sql = 'UPDATE openings SET digest = NULL, changedTick = ?2 WHERE agent = ?1 AND changedTick <= ?2';
    this.#db.run(sql, agent, tick);
  }
}
