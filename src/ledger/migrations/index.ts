import { FORMAT_1 } from './format-1.ts';
import { toFormat2 } from './format-2.ts';
import { toFormat3 } from './format-3.ts';
import type { Sql } from './migration.ts';

/** Migration N takes a ledger from format N to N + 1. Once one is released it never changes: add the next. */
export const MIGRATIONS: readonly (string | ((db: Sql) => void))[] = [FORMAT_1, toFormat2, toFormat3];

export type UpgradeTask =
  /** A detached courier of the earlier format, by its lease. */
  | { task: 'end-courier'; socket: string; pid: number }
  | { task: 'start-couriers' }
  /** The file still holds old copies of the rows that the migration rewrote. */
  | { task: 'erase' };

/** What a migration has left to be done outside its transaction. */
export function upgradeTasks(db: Sql): UpgradeTask[] {
  return db.all('SELECT * FROM upgrade_tasks');
}

export function finishTask(db: Sql, task: UpgradeTask['task']): void {
  db.run('DELETE FROM upgrade_tasks WHERE task = ?', task);
}
