import { recipientOf } from '../delivery/address.ts';
import type { BadEnd, Cause } from '../delivery/cause.ts';
import type { PlanEvent } from '../delivery/events.ts';
import type { Message } from '../delivery/message.ts';
import { isPlanned, reasonOf } from '../delivery/progress.ts';
import type { Sender } from '../delivery/sender.ts';
import { hasExpired } from '../delivery/waiting.ts';
import type { Agent } from '../fleet/agent.ts';

const DAY_MS = 24 * 3_600_000;
/** As for a usage limit that states no reset. */
const LIMIT_MS = 30 * 60_000;
/** An agent that came to rest this soon after its failure never showed the limit, so its being idle says nothing. */
const SETTLE_MS = 10_000;

/** What decides whether an untyped message may go. */
export interface Circumstances {
  now: number;
  /** The messages that it goes after. One that the ledger no longer has is undefined. */
  after: (Message | undefined)[];
  /** The latest of its recipient's messages whose turn was answered or failed. */
  lastEnded: Message | undefined;
  /** Its recipient, where that has just been seen. */
  agent: Pick<Agent, 'state' | 'since' | 'lastTurn' | 'lastTurnAt'> | undefined;
}

/** Releases the planned mail whose time or answers have come, and holds what a failure should keep back. */
export function advancePlans({ socket, clock, store }: Sender, agents: Agent[] = []): void {
  const { db, messages } = store;
  if (db.readOnly) return;
  for (const message of messages.plannedOrAtRisk(socket)) {
    if (message.progress.status !== 'inbox' || message.progress.paste) continue;
    const agent = recipientOf(message, agents);
    const event = nextStep(message, {
      now: clock.now(),
      after: (message.options.after ?? []).map((id) => messages.find(id)),
      lastEnded: messages.lastEnded([message.agent, agent?.key ?? message.agent]),
      agent,
    });
    if (event) messages.apply(message.id, event);
  }
}

/** Whether an open message may yet go with no word from a person. A failure's hold is watched for a day. */
export function mayGoUnaided(message: Message, now: number): boolean {
  const { progress, updatedAt } = message;
  if (progress.status !== 'inbox' || progress.reason !== 'held') return !hasExpired(message, now);
  return progress.cause?.is === 'failure-before' && now - updatedAt < DAY_MS;
}

/** The next step of a message in the inbox that was never typed. Undefined where it stays as it is. */
export function nextStep(message: Message, circumstances: Circumstances): PlanEvent | undefined {
  const { now: at, after } = circumstances;
  const { progress, options } = message;
  if (progress.status !== 'inbox' || progress.paste || progress.remote || hasExpired(message, at))
    return undefined;
  const isHeld = progress.reason === 'held';
  // Once a message that it was to follow has gone wrong, only a person releases it.
  if (isHeld && progress.cause?.is !== 'failure-before') return undefined;

  if (isPlanned(progress) && !isHeld) {
    const cause = after
      .map((each, index) => whyNeverAnswered(each, options.after?.[index] ?? '', at))
      .find(Boolean);
    if (cause) return { type: 'postponed', at, reason: 'held', cause };
    if (at < (options.at ?? 0)) return undefined;
    const unanswered = after.flatMap((each) => (each && answeredAt(each) === undefined ? each.id : []));
    if (unanswered.length > 0)
      return { type: 'postponed', at, reason: 'after', cause: { is: 'unanswered', ids: unanswered } };
  }
  const failure = failureBefore(message, circumstances);
  if (failure)
    return { type: 'postponed', at, reason: 'held', cause: { is: 'failure-before', id: failure.id } };
  if (!isPlanned(progress)) return undefined;
  const times = [message.createdAt, options.at ?? 0, ...after.map((each) => (each && answeredAt(each)) ?? 0)];
  return { type: 'released', at, since: isHeld ? at : Math.max(...times) };
}

function answeredAt({ progress }: Message): number | undefined {
  return progress.status === 'delivered' && progress.outcome === 'answered' ? progress.outcomeAt : undefined;
}

/** Why whatever is planned after a message can no longer go. Undefined while it may yet be answered. */
export function whyNeverAnswered(message: Message | undefined, id: string, now: number): Cause | undefined {
  const why = (end: BadEnd): Cause => ({ is: 'bad-end', id, end });
  if (!message) return why('missing');
  const { progress } = message;
  if (progress.status === 'cancelled') return why('cancelled');
  if (progress.status !== 'delivered') return hasExpired(message, now) ? why('expired') : undefined;
  const { outcome } = progress;
  return outcome === 'failed' || outcome === 'interrupted' || outcome === 'unknown'
    ? why(outcome)
    : undefined;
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
    progress.failure === 'usage-limit' && (agent ? hasLimitLapsed(agent, progress.outcomeAt, now) : !isHeld);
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
