import { oneLine } from '../../system/ansi/plain.ts';
import { isUnderWay } from '../../turns/turn.ts';
import type { Message } from '../message.ts';
import type { EventOf } from './change.ts';

const MAX_DETAIL_LENGTH = 300;

/** A turn goes between `working` and `blocked` until it ends. Its end is final. */
export function turnSeen(message: Message, event: Omit<EventOf<'turn-seen'>, 'type'>): Message {
  const { progress } = message;
  if (progress.status !== 'delivered' || !isUnderWay(progress.outcome)) return message;
  const { at, outcome, since, answer = null, failure = outcome === 'failed' ? 'other' : null } = event;
  const outcomeDetail = event.detail === null ? null : oneLine(event.detail).slice(0, MAX_DETAIL_LENGTH);
  if (outcome === progress.outcome && outcomeDetail === progress.outcomeDetail) return message;
  return {
    ...message,
    progress: { ...progress, outcome, outcomeDetail, failure, outcomeAt: since ?? at, answer },
    updatedAt: at,
  };
}
