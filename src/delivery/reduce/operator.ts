import { isDeepStrictEqual } from 'node:util';
import { type Cause, quoted } from '../cause.ts';
import type { Message } from '../message.ts';
import { isOpen, isPlanned } from '../progress.ts';
import { describe } from '../wording.ts';
import { amend, type EventOf, moveTo, stall, stopAwaiting } from './change.ts';

export function cancelled(message: Message, { at }: EventOf<'cancelled'>): Message {
  const { progress } = message;
  const cause: Cause | null = progress.copy?.tracking ? { is: 'may-be-in-box' } : null;
  return isOpen(progress.status) ? moveTo(message, { status: 'cancelled', cause }, at) : message;
}

/** The operator's submit of a person's draft did not go through, so the text in the box is theirs again. */
export function leftInBox(message: Message, { at }: EventOf<'left-in-box'>): Message {
  if (message.progress.status !== 'inbox') return message;
  return moveTo(stopAwaiting(message), { status: 'cancelled', cause: quoted(describe(message)) }, at);
}

/** A repeat may bring the deadline or the due time forward, but never puts one off. */
export function deadlineSet(message: Message, { deadline, due }: EventOf<'deadline-set'>): Message {
  const { options } = message;
  const sooner = {
    ...(deadline < (options.deadline ?? Infinity) && { deadline }),
    ...(due < (options.due ?? Infinity) && { due }),
  };
  return Object.keys(sooner).length > 0 ? { ...message, options: { ...options, ...sooner } } : message;
}

/** A retry found nobody to type into. That replaces whatever held the message up before. */
export function recipientMissing(message: Message, { at }: EventOf<'recipient-missing'>): Message {
  const { progress } = message;
  switch (progress.status) {
    case 'cancelled':
      return moveTo(message, { status: 'cancelled', cause: { is: 'exited-since' } }, at);
    case 'inbox':
    case 'unconfirmed':
      return progress.reason === 'exited'
        ? message
        : moveTo(
            isPlanned(progress) ? amend(message, { releasedAt: at }) : message,
            { status: progress.status, reason: 'exited' },
            at,
          );
    default:
      return message;
  }
}

/** It matters only after a late delivery, so an ordinary send pays for no write. */
export function greenShown(message: Message): Message {
  const { progress } = message;
  const isNews = progress.status === 'delivered' && progress.late && !progress.isGreenShown;
  return isNews ? { ...message, progress: { ...progress, isGreenShown: true } } : message;
}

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
