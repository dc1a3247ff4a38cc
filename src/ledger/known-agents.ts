import type { State } from '../agents/reading.ts';
import type { Database } from './database.ts';

/** What the ledger remembers of an agent, so that a one-shot command knows ages, and who has gone. */
export interface KnownAgent {
  key: string;
  socket: string;
  name: string;
  pane: string;
  kind: string;
  session: string;
  window: string;
  cwd: string;
  pid: number;
  state: State;
  since: number;
  /** A draft may hold a secret. Its digest is enough to see it change. */
  draftDigest: string | null;
  draftSince: number | null;
  seenAt: number;
}

export class KnownAgents {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  on(socket: string): KnownAgent[] {
    return this.#db.all('SELECT * FROM agents WHERE socket = ? ORDER BY since', socket);
  }

  put(entry: KnownAgent): void {
    const columns = Object.keys(entry);
    const sql = `REPLACE INTO agents (${columns.join(', ')}) VALUES (${columns.map(() => '?').join(', ')})`;
    this.#db.run(sql, ...Object.values(entry));
  }

  remove(key: string): void {
    this.#db.run('DELETE FROM agents WHERE key = ?', key);
  }
}
