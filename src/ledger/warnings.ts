import type { Database } from './database.ts';

/** The latest warning of each kind. */
export class Warnings {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Oldest first. */
  all(): Warning[] {
    return this.#db.all('SELECT kind, detail, at FROM warnings ORDER BY at');
  }

  put({ kind, detail, at }: Warning): void {
    this.#db.run('REPLACE INTO warnings VALUES (?, ?, ?)', kind, detail, at);
  }

  /** Removes one kind, or with none all of them. Returns them. */
  clear(kind?: Warning['kind']): Warning[] {
    const cleared = this.all().filter((warning) => kind === undefined || warning.kind === kind);
    for (const warning of cleared) this.#db.run('DELETE FROM warnings WHERE kind = ?', warning.kind);
    return cleared;
  }
}

/** Something went wrong with readback itself, and with no one message. It stands until mended or acknowledged. */
export interface Warning {
  /** A notification failed, a profile file is bad, or the ledger was deleted or replaced under a running readback. */
  kind: 'on_alarm' | 'desktop' | 'ledger-replaced' | `profile:${string}`;
  /** The cause and the remedy. */
  detail: string;
  at: number;
}
