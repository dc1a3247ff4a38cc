import type { State } from '../agents/reading.ts';
import type { KnownAgent } from '../ledger/known-agents.ts';
import type { Observation } from './observation.ts';
import { writerOf } from './transcripts/locate.ts';

/** A survey is noted in the ledger this often. */
export const SURVEY_STEP_MS = 20_000;
/** After a longer time with no survey, an agent may have been through any number of states unseen. */
const GAP_MS = 45_000;

export type Age = Pick<KnownAgent, 'since' | 'sinceKnown'>;

export interface Times {
  now: number;
  /** When any process last surveyed this server, to within `SURVEY_STEP_MS`. */
  surveyedAt: number;
}

export function isAfterGap({ now, surveyedAt }: Times): boolean {
  return now - surveyedAt > GAP_MS;
}

/** The screen has not changed since. tmux counts in whole seconds, and for the whole window. */
export function lastOutputAt({ pane, at }: Observation): number {
  return Math.min(at, (pane.activity + 1) * 1000);
}

/** Whether its screen may have changed while nobody watched. */
export function wasUnwatched(agent: Observation, old: KnownAgent | undefined, times: Times): boolean {
  if (!isAfterGap(times)) return false;
  return old?.state !== agent.reading.state || lastOutputAt(agent) > times.surveyedAt;
}

/** `recorded` is what the transcript says: the state that the last turn left the agent in, and when. */
export function ageOf(
  agent: Observation,
  old: KnownAgent | undefined,
  recorded: { state: State; at: number } | undefined,
  times: Times,
): Age {
  const { state } = agent.reading;
  const kept = old?.state === state ? { since: old.since, sinceKnown: old.sinceKnown } : undefined;
  const recordedAt = recorded?.state === state ? Math.min(recorded.at, times.now) : undefined;
  // A turn can start and end between two looks.
  const isNews = recordedAt !== undefined && recordedAt > (kept?.since ?? Infinity);
  if (!wasUnwatched(agent, old, times))
    return isNews && state === 'idle'
      ? { since: recordedAt, sinceKnown: 1 }
      : (kept ?? { since: times.now, sinceKnown: 1 });

  const { startedAt } = writerOf(agent);
  // A resumed conversation has turns from before this process.
  if (recordedAt !== undefined && recordedAt >= startedAt) {
    if (kept && !isNews) return kept;
    const wasSeenLater = old && old.state !== 'unknown' && !kept && recordedAt < times.surveyedAt;
    if (!wasSeenLater) return { since: recordedAt, sinceKnown: 1 };
  }
  const since = lastOutputAt(agent);
  return { since, sinceKnown: since - Math.max(startedAt, times.surveyedAt) <= GAP_MS ? 1 : 0 };
}
