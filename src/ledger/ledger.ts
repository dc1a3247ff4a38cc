import { batched } from '../system/batch.ts';
import { isFailure, orElse } from '../system/errors.ts';
import { systemClock } from '../system/time.ts';
import { Alarms, STANDING, Warnings } from './alarms.ts';
import { Database } from './database.ts';
import { Choices, Openings } from './dialogs.ts';
import { KnownAgents } from './known-agents.ts';
import { Leases } from './leases.ts';
import { Pause } from './pause.ts';
import { PLAN_OF, PlanRuns } from './plans.ts';
import { Posts } from './posts.ts';
import { Roles } from './roles.ts';
import { StartedAgents } from './started.ts';

const TIDY_MS = 60_000;
const RETENTION_MS = 30 * 24 * 3_600_000;
/** At a time, so that no send waits for a large clear-out. */
const MOST_DROPPED = 200;
/** What its own turn said, where there is more to a message's work. The ledger has an index on these very words. */
const OWN_ANSWER = "json_extract(work, '$.turn.answer.digest')";

/** Everything that readback's processes share: messages, leases and the agents seen. */
export abstract class Ledger {
  readonly home: string;
  readonly db: Database;
  /** src/delivery knows what a message is. The layers below it ask only this. */
  abstract readonly messages: { lastTypedText(agent: string): string | undefined };
  readonly alarms: Alarms;
  readonly warnings: Warnings;
  readonly posts: Posts;
  readonly leases: Leases;
  readonly knownAgents: KnownAgents;
  readonly openings: Openings;
  readonly choices: Choices;
  readonly roles: Roles;
  readonly started: StartedAgents;
  readonly pause: Pause;
  readonly plans: PlanRuns;
  #tidiedAt = -Infinity;
  readonly #commit = batched((jobs: (() => unknown)[]) =>
    this.db.transaction(() => jobs.map((job) => job())),
  );

  constructor(home: string) {
    this.home = home;
    this.db = new Database(home);
    this.alarms = new Alarms(this.db);
    this.warnings = new Warnings(this.db);
    this.posts = new Posts(this.db);
    this.leases = new Leases(this.db);
    this.roles = new Roles(this.leases);
    this.pause = new Pause(this.db);
    this.plans = new PlanRuns(this.db);
    this.started = new StartedAgents(this.db);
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
    const cutoff = Date.now() - RETENTION_MS;
    dropOldMessages(this.db, cutoff);
    this.plans.dropEmpty(cutoff);
    for (const table of ['announcements', 'choices', 'posts']) {
      const old = `FROM ${table} WHERE at < ?`;
      if (this.db.one(`SELECT 1 ${old}`, cutoff)) this.db.run(`DELETE ${old}`, cutoff);
    }
  }

  /** Resolves once `job` is on disk. The sends of a broadcast share a transaction, and so one sync. */
  commit<Result>(job: () => Result): Promise<Result> {
    return this.#commit(job) as Promise<Result>;
  }
}

/** Drops messages that were delivered or cancelled before `cutoff`. One with an alarm stays, as do the steps of an unfinished plan. */
function dropOldMessages(db: Database, cutoff: number): void {
  const old = `SELECT seq FROM messages INDEXED BY messages_by_age
    WHERE updatedAt < ? AND status IN ('delivered', 'cancelled')
      AND id NOT IN (SELECT message FROM alarms WHERE ${STANDING})
      AND NOT EXISTS (SELECT 1 FROM plans WHERE plans.id = ${PLAN_OF} AND endedAt IS NULL)
    LIMIT ${MOST_DROPPED}`;
  if (!db.one(old, cutoff)) return;
  db.transaction(() => {
    const dropped = db.all<Record<string, string | null>>(
      `DELETE FROM messages WHERE seq IN (${old}) RETURNING body, wire, answer, ${OWN_ANSWER}`,
      cutoff,
    );
    for (const digest of new Set(dropped.flatMap(Object.values))) if (digest) dropText(db, digest);
  });
}

/** Drops a text, unless a message still names it. */
export function dropText(db: Database, digest: string): void {
  const names = ['body = ?1', 'wire = ?1', 'answer = ?1', `work IS NOT NULL AND ${OWN_ANSWER} = ?1`];
  const isUnused = names.map((name) => `NOT EXISTS (SELECT 1 FROM messages WHERE ${name})`).join(' AND ');
  db.run(`DELETE FROM texts WHERE digest = ?1 AND ${isUnused}`, digest);
}
