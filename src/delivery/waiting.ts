import { type Addressee, recipientOf } from './address.ts';
import type { Cause } from './cause.ts';
import type { Message, MessageOptions } from './message.ts';
import { isOnItsWay, isPlanned } from './progress.ts';
import type { SenderLedger } from './store.ts';
import { keepsAgent } from './work.ts';

// The order of the mail that waits for a courier. Every `open` list is oldest first.

export const EXPIRY_MS: number = 24 * 3_600_000;

/** Since when an open message could have gone. Null while it is planned or held. */
export function waitingSince({ progress, createdAt }: Message): number | null {
  return isPlanned(progress) ? null : (progress.releasedAt ?? createdAt);
}

export function hasExpired(message: Message, now: number): boolean {
  return now - (waitingSince(message) ?? now) >= EXPIRY_MS || isPastUntil(message, now);
}

/** Its `--until` has come, and it was never typed. */
export function isPastUntil({ options, progress }: Message, now: number): boolean {
  return now >= (options.until ?? Infinity) && progress.paste === null && progress.status !== 'sending';
}

/** Mail that a courier may type now. What was typed once is never typed again without a person asking. */
export function awaitsCourier(message: Message, now: number): boolean {
  const { progress } = message;
  return (
    progress.status === 'inbox' &&
    progress.paste === null &&
    !isPlanned(progress) &&
    !hasExpired(message, now)
  );
}

/** A server's open mail, follow-ups first, less what a pause or its agent's unfinished work keeps back. */
export function lineOn({ messages, pause }: SenderLedger, socket: string): Message[] {
  if (pause.current()) return [];
  const underWay = messages.underWay();
  const isFollowUp = ({ options }: Message): number => Number(options.continues !== undefined);
  return messages
    .openOn(socket)
    .filter((message) => message.progress.status !== 'inbox' || workAhead(underWay, message).length === 0)
    .sort((a, b) => isFollowUp(b) - isFollowUp(a));
}

/** The work of its agent that waits for a check or for recovery, and that only a follow-up may pass. */
export function workAhead(underWay: Message[], { socket, agent, recipient, options }: Message): Message[] {
  const isSameAgent = (work: Message): boolean =>
    work.socket === socket && (work.agent === agent || work.recipient === recipient);
  return options.continues ? [] : underWay.filter((work) => keepsAgent(work) && isSameAgent(work));
}

/** The next message for each agent that has any, unless an earlier one is still on its way. */
export function nextInLine<A extends Addressee>(open: Message[], agents: A[], now: number): [A, Message][] {
  const occupied = new Set(
    open.filter(({ progress }) => isOnItsWay(progress.status)).map(({ agent }) => agent),
  );
  const next = new Map<A, Message>();
  for (const message of open.filter((each) => awaitsCourier(each, now))) {
    const agent = recipientOf(message, agents);
    if (agent && !occupied.has(agent.key) && !next.has(agent)) next.set(agent, message);
  }
  return [...next];
}

/** The mail that a courier has yet to type into this agent. */
export function mailFor(open: Message[], agent: Addressee, now: number): Message[] {
  return open.filter((message) => awaitsCourier(message, now) && recipientOf(message, [agent]));
}

/** The untyped mail that a new send to this agent would wait behind. */
export function mailAhead(open: Message[], agent: Addressee, now: number): Message[] {
  return mailFor(open, agent, now).filter(({ options }) => !options.noType);
}

/** The untyped mail that was sent to the same agent before this message. */
export function olderMail(open: Message[], message: Message, now: number, startedAt?: number): Message[] {
  const { id, agent: key, recipient: name, kind, cwd } = message;
  const place = open.findIndex((each) => each.id === id);
  return mailAhead(
    open.slice(0, Math.max(place, 0)),
    { key, name, kind, cwd, startedAt, state: 'idle' },
    now,
  );
}

/** The messages that it goes after, less those that a retry has waived. */
export function awaitedIds({ after = [], waived = [] }: MessageOptions): string[] {
  return after.filter((id) => !waived.includes(id));
}

/** Why a new message does not go at once, if it does not. */
export function firstWait(
  { at, after = [], plan }: MessageOptions,
  now: number,
): { reason: 'scheduled' | 'after'; cause: Cause } | undefined {
  if (at !== undefined && at > now) return { reason: 'scheduled', cause: { is: 'not-yet-time' } };
  if (after.length > 0) return { reason: 'after', cause: { is: 'unanswered', ids: after } };
  return plan && { reason: 'after', cause: { is: 'step-ahead' } };
}

/** Whether a send asks for the same plan as an earlier one. `--at 2h`, given twice, is the same plan. */
export function hasSamePlan(
  { at, after = [], check }: Pick<MessageOptions, 'at' | 'after' | 'check'>,
  earlier: Message,
  now: number,
): boolean {
  const { options, createdAt } = earlier;
  if (check !== options.check) return false;
  if (after.toSorted().join() !== (options.after ?? []).toSorted().join()) return false;
  if (at === undefined || options.at === undefined || at % 60_000 === 0) return at === options.at;
  const delay = options.at - createdAt;
  return at === options.at || Math.abs(at - now - delay) < Math.min(delay / 20, 5000);
}
