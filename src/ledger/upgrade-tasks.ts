import type { Database } from './database.ts';

export type UpgradeTask =
  /** A detached courier of the earlier format, by its lease. */
  | { task: 'end-courier'; socket: string; pid: number }
  | { task: 'start-couriers' }
  /** The file still holds old copies of the rows that the migration rewrote. */
  | { task: 'erase' };

/** What a migration has left to be done outside its transaction. */
export function upgradeTasks(db: Database): UpgradeTask[] {
  return db.all('SELECT * FROM upgrade_tasks');
}

export function finishTask(db: Database, task: UpgradeTask['task']): void {
  db.run('DELETE FROM upgrade_tasks WHERE task = ?', task);
}
