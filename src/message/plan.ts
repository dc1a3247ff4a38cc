import type { State } from '../agents/reading.ts';
import { formatClock } from '../time.ts';
import type { PlanEvent } from './events.ts';
import type { Message, MessageOptions } from './message.ts';
import { isPlanned, reasonOf } from './progress.ts';
import { type Outcome, USAGE_LIMIT } from './turn.ts';
import { hasExpired } from './waiting.ts';

const DAY_MS = 24 * 3_600_000;
/** As for a usage limit that states no reset. */
const LIMIT_MS = 30 * 60_000;
/** An agent that came to rest this soon after its failure never showed the limit, so its being idle says nothing. */
const SETTLE_MS = 10_000;
const AFTER_FAILURE = 'a turn before it failed';

/** What decides whether an untyped message may go. */
export interface Circumstances {
  now: number;
  /** The messages that it goes after. One that the ledger no longer has is undefined. */
  after: (Message | undefined)[];
  /** The latest of its recipient's messages whose turn was answered or failed. */
  lastEnded: Message | undefined;
  /** Its recipient, where that has just been seen. */
  agent:
    | {
        state: State;
        since?: number | null | undefined;
        lastTurn?: Outcome | null | undefined;
        lastTurnAt?: number | null | undefined;
      }
    | undefined;
}

/** Why a new message does not go at once, if it does not. */
export function firstWait(
  { at, after = [] }: MessageOptions,
  now: number,
): { reason: 'scheduled' | 'after'; cause: string } | undefined {
  if (at !== undefined && at > now) return { reason: 'scheduled', cause: describeTime(at, now) };
  return after.length > 0 ? { reason: 'after', cause: after.join(', ') } : undefined;
}

/** Whether an open message may yet go with no word from a person. A failure's hold is watched for a day. */
export function mayGoUnaided(message: Message, now: number): boolean {
  const { progress, updatedAt } = message;
  if (progress.status !== 'inbox' || progress.reason !== 'held') return !hasExpired(message, now);
  return isHeldByFailure(progress.cause) && now - updatedAt < DAY_MS;
}

/** Whether the cause of a hold is one that the next answered turn lifts. */
export function isHeldByFailure(cause: string | null | undefined): boolean {
  return Boolean(cause?.includes(AFTER_FAILURE));
}

/** Whether a send asks for the same plan as an earlier one. `--at 2h`, given twice, is the same plan. */
export function hasSamePlan(
  { at, after = [] }: Pick<MessageOptions, 'at' | 'after'>,
  earlier: Message,
  now: number,
): boolean {
  const { options, createdAt } = earlier;
  if (after.toSorted().join() !== (options.after ?? []).toSorted().join()) return false;
  if (at === undefined || options.at === undefined || at % 60_000 === 0) return at === options.at;
  const delay = options.at - createdAt;
  return at === options.at || Math.abs(at - now - delay) < Math.min(delay / 20, 5000);
}

/** The next step of a message in the inbox that was never typed. Undefined where it stays as it is. */
export function nextStep(message: Message, circumstances: Circumstances): PlanEvent | undefined {
  const { now: at, after } = circumstances;
  const { progress, options } = message;
  if (progress.status !== 'inbox' || progress.copy || progress.remote || hasExpired(message, at))
    return undefined;
  const isHeld = progress.reason === 'held';
  // Once a message that it was to follow has gone wrong, only a person releases it.
  if (isHeld && !isHeldByFailure(progress.cause)) return undefined;

  if (isPlanned(progress) && !isHeld) {
    const cause = after
      .map((each, index) => whyNeverAnswered(each, options.after?.[index] ?? '', at))
      .find(Boolean);
    if (cause) return { type: 'postponed', at, reason: 'held', cause };
    if (at < (options.at ?? 0)) return undefined;
    const unanswered = after.flatMap((each) => (each && answeredAt(each) === undefined ? each.id : []));
    if (unanswered.length > 0)
      return { type: 'postponed', at, reason: 'after', cause: unanswered.join(', ') };
  }
  const failure = failureBefore(message, circumstances);
  if (failure) return { type: 'postponed', at, reason: 'held', cause: `${AFTER_FAILURE} (${failure.id})` };
  if (!isPlanned(progress)) return undefined;
  const times = [message.createdAt, options.at ?? 0, ...after.map((each) => (each && answeredAt(each)) ?? 0)];
  return { type: 'released', at, since: isHeld ? at : Math.max(...times) };
}

function answeredAt({ progress }: Message): number | undefined {
  return progress.status === 'delivered' && progress.outcome === 'answered' ? progress.outcomeAt : undefined;
}

function whyNeverAnswered(message: Message | undefined, id: string, now: number): string | undefined {
  const why = (end: string): string => `it was to go after ${id}, ${end}`;
  if (!message) return why('which is no longer in the ledger');
  const { progress } = message;
  if (progress.status === 'cancelled') return why('which was cancelled');
  if (progress.status !== 'delivered') return hasExpired(message, now) ? why('which has expired') : undefined;
  const ends: Partial<Record<Outcome, string>> = {
    failed: 'whose turn failed',
    interrupted: 'whose turn was interrupted',
    unknown: 'whose outcome is not known',
  };
  const end = ends[progress.outcome];
  return end && why(end);
}

/** An expired login must not use up the night's briefs one by one. Mail that is sent after the failure goes. */
function failureBefore(
  { createdAt, progress: waiting, options }: Message,
  { now, lastEnded, agent }: Circumstances,
): Message | undefined {
  const progress = lastEnded?.progress;
  if (progress?.status !== 'delivered' || progress.outcome !== 'failed' || options.noType) return undefined;
  if (progress.outcomeAt < Math.max(createdAt, waiting.releasedAt ?? 0)) return undefined;
  const wasAnsweredSince = agent?.lastTurn === 'answered' && (agent.lastTurnAt ?? 0) > progress.outcomeAt;
  const isHeld = reasonOf(waiting) === 'held';
  const hasLimitPassed =
    progress.outcomeDetail?.startsWith(USAGE_LIMIT) &&
    (agent ? hasLimitLapsed(agent, progress.outcomeAt, now) : !isHeld);
  return wasAnsweredSince || hasLimitPassed ? undefined : lastEnded;
}

/** An agent that shows its limit is `blocked` until the reset. */
function hasLimitLapsed(
  { state, since }: NonNullable<Circumstances['agent']>,
  failedAt: number,
  now: number,
): boolean {
  return state === 'idle' && ((since ?? 0) - failedAt > SETTLE_MS || now - failedAt >= LIMIT_MS);
}

function describeTime(at: number, now: number): string {
  return at - now < DAY_MS ? formatClock(at) : `${new Date(at).toDateString()} ${formatClock(at)}`;
}
