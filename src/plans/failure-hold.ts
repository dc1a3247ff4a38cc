import type { Cause } from '../delivery/cause.ts';
import type { Message, MessageOptions } from '../delivery/message.ts';
import { causeOf, isPlanned, reasonOf } from '../delivery/progress.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { UNSTATED_LIMIT_MS } from '../fleet/usage-limits.ts';
import { ignoreFailure } from '../system/errors.ts';
import type { FailureKind } from '../turns/turn.ts';

// An expired login must not use up the night's briefs one by one. Mail that is sent after the failure goes.

/** These say nothing of how the agent's next turn will go. */
const OWN_FAILURES: FailureKind[] = ['check', 'cut', 'empty', 'question'];
/** An agent that came to rest this soon after its failure never showed the limit, so its being idle says nothing. */
const SETTLE_MS = 10_000;

/** What is known of a recipient's latest turns. */
export interface RecentWork {
  /** The latest of its messages whose work was answered or failed. */
  lastEnded: Message | undefined;
  /** Its messages that are undelivered or under way. */
  unfinished(): Message[];
  /** Where it has just been seen. */
  agent: Pick<Agent, 'state' | 'since' | 'lastTurn' | 'lastTurnAt' | 'failure' | 'resumesAt'> | undefined;
}

interface FailedTurn {
  /** A turn that a person typed has none. */
  id?: string;
  at: number;
  failure: FailureKind | null;
  resumesAt: number | null;
  wasTrial?: boolean | undefined;
}

/** Why a failed turn holds a message, if it does. `trial`: it goes alone, to see whether a limit has passed. */
export function failureHold(message: Message, recent: RecentWork, now: number): Cause | 'trial' | undefined {
  const { agent, unfinished } = recent;
  const { progress, options } = message;
  if (options.noType || options.continues) return undefined;
  const held = causeOf(progress);
  const failures = [failedMessage(message, recent), failedPrompt(message, recent)].filter(Boolean);
  // Only a look at the agent can tell that a person's failed turn is no longer its last.
  if (failures.length === 0)
    return held?.is === 'failure-before' && !held.id && !hasMovedOn(message, recent) ? held : undefined;
  const failed = failures.find((each) => !OWN_FAILURES.includes(each?.failure ?? 'other'));
  if (!failed) return undefined;

  const hold = { is: 'failure-before', ...(failed.id && { id: failed.id }) } as const;
  if (failed.failure !== 'usage-limit') return hold;
  if (failed.resumesAt) return now < failed.resumesAt ? { ...hold, until: failed.resumesAt } : undefined;
  if (failed.wasTrial) return hold;
  const until = failed.at + UNSTATED_LIMIT_MS;
  const hasLapsedOnScreen = agent?.state === 'idle' && (agent.since ?? 0) - failed.at > SETTLE_MS;
  if (now < until && !hasLapsedOnScreen) return { ...hold, until };
  const trial = unfinished().find((each) => each.options.isTrial && !isPlanned(each.progress));
  return trial && trial.id !== message.id ? hold : 'trial';
}

function failedMessage(waiting: Message, { lastEnded, agent }: RecentWork): FailedTurn | undefined {
  if (lastEnded?.progress.status !== 'delivered' || lastEnded.progress.outcome !== 'failed') return undefined;
  const { outcomeAt: at, failure, resumesAt } = lastEnded.progress;
  if (at < Math.max(waiting.createdAt, waiting.progress.releasedAt ?? 0)) return undefined;
  if (agent?.lastTurn === 'answered' && (agent.lastTurnAt ?? 0) > at) return undefined;
  return { id: lastEnded.id, at, failure, resumesAt, wasTrial: lastEnded.options.isTrial };
}

/** The agent's last turn, if it failed and is not that of a message. */
function failedPrompt(
  waiting: Message,
  { lastEnded, unfinished, agent }: RecentWork,
): FailedTurn | undefined {
  if (agent?.lastTurn !== 'failed' || !agent.lastTurnAt) return undefined;
  // A failure on a screen is dated when it is first seen, which can be after a send that has already met it.
  if (causeOf(waiting.progress)?.is === 'usage-limit') return undefined;
  const { lastTurnAt: at, failure = null, resumesAt = null } = agent;
  const ended = lastEnded?.progress.status === 'delivered' ? lastEnded.progress : undefined;
  if (ended?.outcome === 'failed' && at - ended.outcomeAt < SETTLE_MS) return undefined;
  // The failure may be that of work which is being mended, or has yet to be judged.
  if (unfinished().some(({ progress }) => progress.status === 'delivered')) return undefined;
  // A process that had not seen the agent may have released it. Only a retry overrides the failure.
  const { progress, createdAt, options } = waiting;
  const wasRetried = options.waived || !(isPlanned(progress) || reasonOf(progress) === 'released');
  return at < Math.max(createdAt, (wasRetried && progress.releasedAt) || 0)
    ? undefined
    : { at, failure, resumesAt };
}

function hasMovedOn({ updatedAt }: Message, { agent, lastEnded }: RecentWork): boolean {
  const ended = lastEnded?.progress;
  return agent?.lastTurn === 'answered' || (ended?.status === 'delivered' && ended.outcomeAt > updatedAt);
}

/** Call it before mail is planned. A failure that only a screen shows is dated when it is first seen. */
export async function noteFailures(
  fleet: Fleet,
  { at, after }: Pick<MessageOptions, 'at' | 'after'>,
): Promise<void> {
  if (at !== undefined || after?.length) await fleet.survey().catch(ignoreFailure);
}
