import { isDeepStrictEqual } from 'node:util';
import { type Cause, quoted } from '../cause.ts';
import type { OperatorEvent, PlanEvent } from '../events.ts';
import { isOpen, isPlanned, type Stalled } from '../progress.ts';
import { describe } from '../wording.ts';
import { amend, moveTo, type Reducers, stall, stopAwaiting } from './change.ts';

export const OPERATOR_REDUCERS: Reducers<OperatorEvent | PlanEvent> = {
  cancelled(message, { at }) {
    const { progress } = message;
    const cause: Cause | null = progress.paste?.awaited ? { is: 'may-be-in-box' } : null;
    return isOpen(progress.status) ? moveTo(message, { status: 'cancelled', cause }, at) : message;
  },

  /** The operator's submit of a person's draft did not go through, so the text in the box is theirs again. */
  'left-in-box'(message, { at }) {
    if (message.progress.status !== 'inbox') return message;
    return moveTo(stopAwaiting(message), { status: 'cancelled', cause: quoted(describe(message)) }, at);
  },

  /** A new time puts it back among the planned mail, unless it is held. */
  edited(message, { at, changes }) {
    const edited = { ...message, ...changes, updatedAt: at };
    const { options, progress } = edited;
    const isPutOff =
      progress.status === 'inbox' && progress.reason !== 'held' && !progress.remote && at < (options.at ?? 0);
    if (!isPutOff) return edited;
    return stall(edited, { status: 'inbox', reason: 'scheduled', cause: { is: 'not-yet-time' } }, at);
  },

  amended(message, { changes }) {
    return { ...message, ...changes };
  },

  /** A repeat may bring the deadline or the due time forward, but never puts one off. */
  'deadline-set'(message, { deadline, due }) {
    const { options } = message;
    const sooner = {
      ...(deadline < (options.deadline ?? Infinity) && { deadline }),
      ...(due < (options.due ?? Infinity) && { due }),
    };
    return Object.keys(sooner).length > 0 ? { ...message, options: { ...options, ...sooner } } : message;
  },

  /** A retry found nobody to type into. That replaces whatever held the message up before. */
  'recipient-missing'(message, { at }) {
    const { progress } = message;
    if (progress.status === 'cancelled')
      return moveTo(message, { status: 'cancelled', cause: { is: 'exited-since' } }, at);
    if (progress.status !== 'inbox' && progress.status !== 'unconfirmed') return message;
    if (progress.reason === 'exited') return message;
    const released = isPlanned(progress) ? amend(message, { releasedAt: at }) : message;
    return moveTo(released, { status: progress.status, reason: 'exited' }, at);
  },

  /** It matters only after a late delivery, so an ordinary send pays for no write. */
  'green-shown'(message) {
    const { progress } = message;
    const isNews = progress.status === 'delivered' && progress.late && !progress.isGreenShown;
    return isNews ? { ...message, progress: { ...progress, isGreenShown: true } } : message;
  },

  /** Planned mail waits for a time, for other messages' answers, or, when held, for a person. */
  postponed(message, { at, reason, cause }) {
    const { progress } = message;
    if (progress.status !== 'inbox' || progress.paste) return message;
    return isPostponedSo(progress, { reason, cause })
      ? message
      : stall(message, { status: 'inbox', reason, cause }, at);
  },

  /** As after any retry, an earlier failure of its agent no longer holds it. */
  waived(message, { at, ids, note, reason, cause }) {
    const { options, notes, progress } = message;
    if (!isPlanned(progress)) return message;
    const waived = [...(options.waived ?? []), ...ids];
    const noted = { ...message, options: { ...options, waived }, notes: [...new Set([...notes, note])] };
    return amend(stall(noted, { status: 'inbox', reason, cause }, at), {
      releasedAt: Math.max(at, progress.releasedAt ?? 0),
    });
  },

  /** From here on it is ordinary mail, and its 24 hours and its overdue alarm count from `since`. */
  released(message, { at, since, isTrial }) {
    if (!isPlanned(message.progress)) return message;
    const marked = { ...message, options: { ...message.options, isTrial } };
    return amend(stall(marked, { status: 'inbox', reason: 'released' }, at), { releasedAt: since });
  },
};

export function isPostponedSo(now: Stalled, { reason, cause }: Omit<Stalled, 'status'>): boolean {
  return now.reason === reason && isDeepStrictEqual(now.cause, cause);
}
