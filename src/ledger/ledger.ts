import { batched } from '../system/batch.ts';
import { systemClock } from '../system/clock.ts';
import { isFailure, orElse } from '../system/errors.ts';
import { Alarms } from './alarms.ts';
import { Choices } from './choices.ts';
import { Database } from './database.ts';
import { KnownAgents } from './known-agents.ts';
import { Leases } from './leases.ts';
import type { MessageTable } from './messages.ts';
import { Openings } from './openings.ts';
import { dropOldChoices, dropOldMessages } from './retention.ts';
import { Roles } from './roles.ts';
import { Warnings } from './warnings.ts';

const TIDY_MS = 60_000;

/** Everything that readback's processes share: messages, leases and the agents seen. */
export abstract class Ledger {
  readonly home: string;
  readonly db: Database;
  abstract readonly messages: MessageTable<unknown>;
  readonly alarms: Alarms;
  readonly warnings: Warnings;
  readonly leases: Leases;
  readonly knownAgents: KnownAgents;
  readonly openings: Openings;
  readonly choices: Choices;
  readonly roles: Roles;
  #tidiedAt = -Infinity;
  readonly #commit = batched((jobs: (() => unknown)[]) =>
    this.db.transaction(() => jobs.map((job) => job())),
  );

  constructor(home: string) {
    this.home = home;
    this.db = new Database(home);
    this.alarms = new Alarms(this.db);
    this.warnings = new Warnings(this.db);
    this.leases = new Leases(this.db);
    this.roles = new Roles(this.leases);
    this.openings = new Openings(this.db);
    this.choices = new Choices(this.db);
    this.knownAgents = new KnownAgents(this.db);
  }

  /** For a process that runs for long: if the state folder is deleted or replaced, it goes on in the new one, and says so. */
  followPath(log: (line: string) => void = () => {}): void {
    this.db.followPath(() => {
      const detail = `The ledger in ${this.home} was deleted or replaced, and has been opened afresh. Mail that was waiting in the old one will not be delivered: send it again.`;
      log(detail);
      orElse(undefined, isFailure, () =>
        this.warnings.put({ kind: 'ledger-replaced', detail, at: Date.now() }),
      );
    });
  }

  /** Applies the retention, once a minute at most. With nothing to drop it only reads. */
  tidy(): void {
    if (systemClock.tick() - this.#tidiedAt < TIDY_MS) return;
    this.#tidiedAt = systemClock.tick();
    dropOldMessages(this.db, Date.now());
    dropOldChoices(this.db, Date.now());
  }

  /** Resolves once `job` is on disk. The sends of a broadcast share a transaction, and so one sync. */
  commit<Result>(job: () => Result): Promise<Result> {
    return this.#commit(job) as Promise<Result>;
  }
}
