import { recipientOf } from '../delivery/address.ts';
import type { BadEnd, Cause } from '../delivery/cause.ts';
import type { PlanEvent } from '../delivery/events.ts';
import type { Message } from '../delivery/message.ts';
import type { Messages } from '../delivery/messages.ts';
import { causeOf, isOnItsWay, isPlanned, outcomeOf, reasonOf } from '../delivery/progress.ts';
import { isPostponedSo } from '../delivery/reduce/operator.ts';
import type { Sender } from '../delivery/sender.ts';
import { awaitedIds, awaitsCourier, EXPIRY_MS, firstWait, hasExpired } from '../delivery/waiting.ts';
import type { Agent } from '../fleet/agent.ts';
import { isUnderWay } from '../turns/turn.ts';
import { fillAnswers } from './answers.ts';
import { failureHold, type RecentWork } from './failure-hold.ts';
import { advanceWork, supervisedWork } from './work.ts';

const DAY_MS = 24 * 3_600_000;
const WAIVED = 'a retry waived only the messages that went wrong, and kept its other waits';

/** What decides whether an untyped message may go. */
export interface Circumstances extends RecentWork {
  now: number;
  /** The messages that it still goes after. One that the ledger no longer has is undefined. */
  after: (Message | undefined)[];
  /** It is a plan's step, and its agent has another in hand. */
  hasStepAhead?: boolean;
}

/** Releases the planned mail whose time or answers have come, and holds what a failure should keep back. */
export function advancePlans(sender: Sender, agents: Agent[] = []): void {
  const { socket, clock, store } = sender;
  const { db, messages } = store;
  if (db.readOnly) return;
  for (const { id } of supervisedWork(sender)) advanceWork(sender, id);
  // The ledger knows nothing of a turn that a person typed.
  const hasFailure = agents.some(({ lastTurn }) => lastTurn === 'failed');
  const waiting = hasFailure ? messages.openOn(socket) : messages.plannedOrAtRisk(socket);
  if (waiting.length === 0) return;
  // With a plan of a thousand steps, a round cannot afford a query for each.
  const unfinished = [...messages.open(), ...messages.underWay()];
  const known = new Map<string, Message | undefined>(unfinished.map((message) => [message.id, message]));
  const find = (id: string): Message | undefined => known.get(id) ?? known.set(id, messages.find(id)).get(id);
  const now = clock.now();
  const atStep = new Set(
    unfinished
      .filter((each) => each.socket === socket && isStepInHand(each, now))
      .map(({ recipient }) => recipient),
  );
  for (const message of waiting) {
    const { id, recipient, options, progress } = message;
    if (progress.status !== 'inbox' || progress.paste) continue;
    const agent = recipientOf(message, agents);
    // A started agent may have been brought back since the message was recorded.
    const keys = (): string[] => [
      message.agent,
      agent?.key ?? store.started.find(socket, recipient)?.agent ?? message.agent,
    ];
    const event = nextStep(message, {
      now,
      after: awaitedIds(options).map(find),
      hasStepAhead: options.plan !== undefined && atStep.has(recipient),
      get lastEnded() {
        return messages.lastEnded(keys());
      },
      unfinished() {
        const own = keys();
        return [...messages.open(), ...messages.underWay()].filter((each) => own.includes(each.agent));
      },
      agent,
    });
    if (!event || (event.type === 'postponed' && isPostponedSo(progress, event))) continue;
    const cause = event.type === 'released' && options.plan && fillAnswers(sender, id);
    const moved = messages.apply(id, cause ? { type: 'postponed', at: now, reason: 'held', cause } : event);
    if (isStepInHand(moved, now)) atStep.add(recipient);
  }
}

/** A plan's step that its agent is at work on, or is about to get. */
function isStepInHand(message: Message, now: number): boolean {
  const { options, progress } = message;
  const isInHand =
    isUnderWay(outcomeOf(progress)) || isOnItsWay(progress.status) || awaitsCourier(message, now);
  return options.plan !== undefined && isInHand;
}

/** Whether an open message may yet go with no word from a person. A failure's hold is watched for a day. */
export function mayGoUnaided(message: Message, now: number): boolean {
  const { progress, updatedAt } = message;
  if (progress.status !== 'inbox' || progress.reason !== 'held') return !hasExpired(message, now);
  const { cause } = progress;
  if (cause?.is === 'failure-before') return now - (cause.until ?? updatedAt) < DAY_MS;
  // The agent may take up the failed work unprompted.
  return cause?.is === 'bad-end' && cause.end === 'failed' && now - updatedAt < DAY_MS;
}

/** The next step of a message in the inbox that was never typed. Undefined where it stays as it is. */
export function nextStep(message: Message, circumstances: Circumstances): PlanEvent | undefined {
  const { now: at, after } = circumstances;
  const { progress, options } = message;
  if (progress.status !== 'inbox' || progress.paste || progress.remote || hasExpired(message, at))
    return undefined;

  // What a failure holds has no waits left, or a retry has waived them.
  if (isPlanned(progress) && progress.cause?.is !== 'failure-before') {
    const ids = awaitedIds(options);
    const cause = after.map((each, index) => whyNeverAnswered(each, ids[index] ?? '', at)).find(Boolean);
    if (cause) return { type: 'postponed', at, reason: 'held', cause };
    const wait = waitFor(message, after, at);
    if (wait)
      return wait.reason === 'scheduled' && progress.reason === 'scheduled'
        ? undefined
        : { type: 'postponed', at, ...wait };
  }
  // As ordinary mail behind a step of two hours, it would wake a sleeper for being overdue.
  if (isPlanned(progress) && circumstances.hasStepAhead)
    return { type: 'postponed', at, reason: 'after', cause: { is: 'step-ahead' } };
  const hold = failureHold(message, circumstances, at);
  if (hold && hold !== 'trial') return { type: 'postponed', at, reason: 'held', cause: hold };
  if (!isPlanned(progress)) return undefined;
  // A machine that slept past the time is not late with it. After a day, though, the message has expired.
  const answers = after.map((each) => (each && answeredAt(each)) ?? 0);
  const couldGoAt = Math.max(message.createdAt, options.at ?? 0, progress.releasedAt ?? 0, ...answers);
  const isStale =
    progress.reason !== 'held' && progress.cause?.is !== 'step-ahead' && at - couldGoAt >= EXPIRY_MS;
  return { type: 'released', at, since: isStale ? couldGoAt : at, ...(hold && { isTrial: true }) };
}

/**
 * A retry of a message that is held by those which it goes after waives the ones that went wrong. Returns it if it
 * still waits, for others or for its time. Otherwise it is for the retry to send.
 */
export function waiveHold(messages: Messages, message: Message, at: number): Message | undefined {
  const awaited = awaitedIds(message.options);
  const ids = awaited.filter((id) => whyNeverAnswered(messages.find(id), id, at));
  const rest = awaited.filter((id) => !ids.includes(id)).map((id) => messages.find(id));
  const wait = isPlanned(message.progress) ? waitFor(message, rest, at) : undefined;
  return wait && messages.apply(message.id, { type: 'waived', at, ids, note: WAIVED, ...wait });
}

export function isHeldByPlan({ progress }: Message): boolean {
  return reasonOf(progress) === 'held' && causeOf(progress)?.is !== 'failure-before';
}

function waitFor(
  { options }: Message,
  after: (Message | undefined)[],
  now: number,
): ReturnType<typeof firstWait> {
  const unanswered = after.flatMap((each) => (each && answeredAt(each) === undefined ? each.id : []));
  return firstWait({ at: options.at, after: unanswered }, now);
}

function answeredAt({ progress }: Message): number | undefined {
  return progress.status === 'delivered' && progress.outcome === 'answered' ? progress.outcomeAt : undefined;
}

/** Why whatever is planned after a message cannot go as things stand. Undefined while its answer is on its way. */
export function whyNeverAnswered(message: Message | undefined, id: string, now: number): Cause | undefined {
  const why = (end: BadEnd): Cause => ({ is: 'bad-end', id, end });
  if (!message) return why('missing');
  const { progress } = message;
  if (progress.status === 'cancelled') return why('cancelled');
  if (progress.status === 'inbox' && progress.reason === 'error' && progress.remote && !progress.remote.seen)
    return why('host-refused');
  if (progress.status !== 'delivered') return hasExpired(message, now) ? why('expired') : undefined;
  const { outcome } = progress;
  return outcome === 'failed' || outcome === 'interrupted' || outcome === 'unknown'
    ? why(outcome)
    : undefined;
}
