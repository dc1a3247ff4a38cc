import { batched } from '../batch.ts';
import { Alarms } from './alarms.ts';
import { Database } from './database.ts';
import { Leases } from './leases.ts';
import { Messages } from './messages.ts';
import { Roster } from './roster.ts';

/** Everything that readback's processes share: messages, leases and the agents seen. */
export class Ledger {
  readonly home: string;
  readonly db: Database;
  readonly messages: Messages;
  readonly alarms: Alarms;
  readonly leases: Leases;
  readonly roster: Roster;
  readonly #commit = batched((jobs: (() => unknown)[]) =>
    this.db.transaction(() => jobs.map((job) => job())),
  );

  constructor(home: string) {
    this.home = home;
    this.db = new Database(home);
    this.messages = new Messages(this.db);
    this.alarms = new Alarms(this.db);
    this.leases = new Leases(this.db);
    this.roster = new Roster(this.db);
  }

  /** Resolves once `job` is on disk. The sends of a broadcast share a transaction, and so one sync. */
  commit<Result>(job: () => Result): Promise<Result> {
    return this.#commit(job) as Promise<Result>;
  }
}
