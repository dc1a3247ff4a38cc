import { isDeepStrictEqual } from 'node:util';
import type { Message } from '../message.ts';
import { isPlanned } from '../progress.ts';
import { amend, type EventOf, stall } from './change.ts';

/** Planned mail waits for a time, for other messages' answers, or, when held, for a person. */
export function postponed(message: Message, { at, reason, cause }: EventOf<'postponed'>): Message {
  const { progress } = message;
  if (progress.status !== 'inbox' || progress.copy) return message;
  return progress.reason === reason && isDeepStrictEqual(progress.cause, cause)
    ? message
    : stall(message, { status: 'inbox', reason, cause }, at);
}

/** From here on it is ordinary mail, and its 24 hours and its overdue alarm count from `since`. */
export function released(message: Message, { at, since }: EventOf<'released'>): Message {
  if (!isPlanned(message.progress)) return message;
  return amend(stall(message, { status: 'inbox', reason: 'released' }, at), { releasedAt: since });
}
