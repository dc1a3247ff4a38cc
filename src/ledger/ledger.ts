import { batched } from '../batch.ts';
import { systemClock } from '../clock.ts';
import { Alarms } from './alarms.ts';
import { Database } from './database.ts';
import { KnownAgents } from './known-agents.ts';
import { Leases } from './leases.ts';
import { Messages } from './messages.ts';
import { dropOldMessages } from './retention.ts';
import { Roles } from './roles.ts';

const TIDY_MS = 60_000;

/** Everything that readback's processes share: messages, leases and the agents seen. */
export class Ledger {
  readonly home: string;
  readonly db: Database;
  readonly messages: Messages;
  readonly alarms: Alarms;
  readonly leases: Leases;
  readonly knownAgents: KnownAgents;
  readonly roles: Roles;
  #tidiedAt = -Infinity;
  readonly #commit = batched((jobs: (() => unknown)[]) =>
    this.db.transaction(() => jobs.map((job) => job())),
  );

  constructor(home: string) {
    this.home = home;
    this.db = new Database(home);
    this.messages = new Messages(this.db);
    this.alarms = new Alarms(this.db);
    this.leases = new Leases(this.db);
    this.roles = new Roles(this.leases);
    this.knownAgents = new KnownAgents(this.db);
  }

  /** Applies the retention, once a minute at most. With nothing to drop it only reads. */
  tidy(): void {
    if (systemClock.tick() - this.#tidiedAt < TIDY_MS) return;
    this.#tidiedAt = systemClock.tick();
    dropOldMessages(this.db, Date.now());
  }

  /** Resolves once `job` is on disk. The sends of a broadcast share a transaction, and so one sync. */
  commit<Result>(job: () => Result): Promise<Result> {
    return this.#commit(job) as Promise<Result>;
  }
}
