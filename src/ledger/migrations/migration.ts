type Value = string | number | null;

/** All that a migration may use. It imports nothing else of readback's, since live code changes and it must not. */
export interface Sql {
  run(sql: string, ...values: Value[]): unknown;
  all<Row>(sql: string, ...values: Value[]): Row[];
}

/**
 * A detached courier of the earlier format can no longer write, and would run on for good. This leaves its end, and
 * the start of a new one, to whoever opens the ledger next: neither can be done inside a transaction.
 */
export function replaceCouriers(db: Sql): void {
  db.run(`INSERT INTO upgrade_tasks SELECT 'end-courier', substr(resource, length('detached ') + 1), pid
    FROM leases WHERE resource LIKE 'detached %'`);
  db.run("INSERT INTO upgrade_tasks (task) SELECT 'start-couriers' WHERE EXISTS (SELECT 1 FROM messages)");
  db.run('DELETE FROM leases');
}
