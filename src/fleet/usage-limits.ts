import { classifyAs } from '../agents/classify.ts';
import { resetOf } from '../agents/limit-reset.ts';
import type { Reading } from '../agents/reading.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { RESUME_MS } from '../turns/judge.ts';
import { digestOfEnd } from '../turns/screen.ts';
import { lastOutputAt } from './age.ts';
import type { Observation } from './observation.ts';
import { lastTurnOf } from './turns/last-turn.ts';

const RULE = 'usage-limit';
/** How long a limit that states no reset is taken to last. */
export const UNSTATED_LIMIT_MS: number = 30 * 60_000;

interface Limit {
  /** The two readings of one screen. */
  holding: Reading;
  lapsed: Reading;
  endsAt: number;
}

/** A notice of a usage limit stays on the screen long after the limit has passed. This tells when it has. */
export class UsageLimits {
  readonly #ledger: Ledger;
  /** By either reading, since a screen that stands still keeps the one that it was last given. */
  readonly #limits = new WeakMap<Reading, Limit>();

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  /** The same look, read as if there were no notice once its limit has passed. */
  apply(observation: Observation): Observation {
    const known = this.#limits.get(observation.reading);
    if (!known && observation.reading.rule !== RULE) return observation;
    const { holding, lapsed, endsAt } = known ?? this.#limitIn(observation);
    return { ...observation, reading: observation.at >= endsAt ? lapsed : holding };
  }

  #limitIn(observation: Observation): Limit {
    const { profile, frame, reading: holding } = observation;
    const plain = classifyAs({ ...profile, rules: profile.rules.filter(({ name }) => name !== RULE) }, frame);
    // The rule's name stays, so that a turn that is judged only now is still put down to the limit.
    const lapsed = plain.state === 'idle' ? { ...plain, rule: RULE } : plain;
    const { turn } = lastTurnOf(observation);
    const recorded = turn?.since && (turn.outcome === 'failed' || turn.waitsFor === RULE) ? turn : undefined;
    const shownAt = this.#shownAt(observation, recorded?.since ?? null);
    const resetsAt = recorded?.resumesAt ?? resetOf(holding.limit?.notice ?? '', shownAt);
    // A prompt would end the wait of an agent that is about to go on by itself.
    const endsAt = holding.limit?.resumes
      ? (resetsAt ?? Infinity) + RESUME_MS
      : (resetsAt ?? shownAt + UNSTATED_LIMIT_MS);
    const limit = { holding, lapsed, endsAt };
    this.#limits.set(holding, limit).set(lapsed, limit);
    return limit;
  }

  /** Kept in the ledger, since any later output, even a send's own paste, moves the pane's time of activity. */
  #shownAt(observation: Observation, recordedAt: number | null): number {
    const { db, knownAgents } = this.#ledger;
    const digest = digestOfEnd(observation.reading);
    const noted = knownAgents.limitShownAt(observation.key, digest);
    const shownAt = recordedAt ?? noted ?? lastOutputAt(observation);
    if (shownAt !== noted && !db.readOnly)
      db.unsynced(() => knownAgents.noteLimit(observation.key, digest, shownAt));
    return shownAt;
  }
}
