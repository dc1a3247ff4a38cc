import { Table } from './database.ts';

/** The id of the run that a message is a step of. The ledger has an index on these very words. */
export const PLAN_OF = "json_extract(options, '$.plan.id')";

/** One run of a plan file. Its steps are ordinary messages, which name it in their options. */
export interface PlanRun {
  id: string;
  /** Its tmux server, or `ssh:HOST`. */
  socket: string;
  /** The file's real path. */
  path: string;
  name: string;
  startedAt: number;
  /** When the rest of it was withdrawn. A step that went wrong then no longer keeps it from ending. */
  cancelledAt: number | null;
  /** When its end was announced, or a new run took its place. */
  endedAt: number | null;
}

/** Every step is answered or cancelled. */
const IS_FINISHED = `NOT EXISTS (SELECT 1 FROM messages WHERE ${PLAN_OF} = +plans.id
  AND status <> 'cancelled' AND outcome IS NOT 'answered' AND json_extract(options, '$.plan.isDropped') IS NULL
  AND (cancelledAt IS NULL OR status <> 'delivered' OR outcome IN ('working', 'blocked')))`;

export class PlanRuns extends Table {
  #finished: { revision: string; runs: PlanRun[] } | undefined;

  find(id: string): PlanRun | undefined {
    return this.db.one('SELECT * FROM plans WHERE id = ?', id);
  }

  /** The last run of each file, oldest first. */
  latest(): PlanRun[] {
    return this.db.all(
      'SELECT * FROM plans WHERE rowid IN (SELECT max(rowid) FROM plans GROUP BY path) ORDER BY rowid',
    );
  }

  isFinished({ id }: PlanRun): boolean {
    return this.db.one(`SELECT 1 FROM plans WHERE id = ? AND ${IS_FINISHED}`, id) !== undefined;
  }

  /** The finished runs that a tmux server's courier has yet to announce: that server's, and those of the hosts. */
  unannounced(socket: string): PlanRun[] {
    // It is asked in every round, and can change only with a write.
    const revision = this.db.revision();
    const sql = `SELECT * FROM plans WHERE endedAt IS NULL AND ${IS_FINISHED}`;
    if (this.#finished?.revision !== revision) this.#finished = { revision, runs: this.db.all(sql) };
    return this.#finished.runs.filter((run) => run.socket === socket || run.socket.startsWith('ssh:'));
  }

  add({ id, socket, path, name, startedAt }: PlanRun): void {
    const sql = 'INSERT OR IGNORE INTO plans (id, socket, path, name, startedAt) VALUES (?, ?, ?, ?, ?)';
    this.db.run(sql, id, socket, path, name, startedAt);
  }

  /** Drops the runs that ended before `cutoff`, once their steps have gone. */
  dropEmpty(cutoff: number): void {
    const old = `FROM plans WHERE endedAt < ? AND NOT EXISTS (SELECT 1 FROM messages WHERE ${PLAN_OF} = +plans.id)`;
    if (this.db.one(`SELECT 1 ${old}`, cutoff)) this.db.run(`DELETE ${old}`, cutoff);
  }

  mark({ id }: PlanRun, what: 'cancelledAt' | 'endedAt'): void {
    this.db.run(`UPDATE plans SET ${what} = ? WHERE id = ? AND ${what} IS NULL`, Date.now(), id);
  }
}
