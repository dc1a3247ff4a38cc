import { type Cause, quoted } from '../cause.ts';
import type { Message } from '../message.ts';
import { isOpen, isPlanned } from '../progress.ts';
import { describe } from '../wording.ts';
import { amend, type EventOf, moveTo, stopTracking } from './change.ts';

export function cancelled(message: Message, { at }: EventOf<'cancelled'>): Message {
  const { progress } = message;
  const cause: Cause | null = progress.copy?.tracking ? { is: 'may-be-in-box' } : null;
  return isOpen(progress.status) ? moveTo(message, { status: 'cancelled', cause }, at) : message;
}

/** The operator's submit of a person's draft did not go through, so the text in the box is theirs again. */
export function leftInBox(message: Message, { at }: EventOf<'left-in-box'>): Message {
  if (message.progress.status !== 'inbox') return message;
  return moveTo(stopTracking(message), { status: 'cancelled', cause: quoted(describe(message)) }, at);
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
