import { quoted } from '../cause.ts';
import type { Message } from '../message.ts';
import { withRecent } from '../progress.ts';
import {
  addBaseline,
  amend,
  amendCopy,
  amendTracking,
  type EventOf,
  moveTo,
  stall,
  stopTracking,
} from './change.ts';

const MAX_WORDS_LENGTH = 300;

/** The only way to green. */
export function proven(
  message: Message,
  { at, evidence, record, isBoxEmpty }: Omit<EventOf<'proven'>, 'type'>,
): Message {
  const { progress, options } = message;
  // Cursor may keep sent text in its box. Once that has been seen empty, the same text there is a person's recall.
  const hasLeftBox = isBoxEmpty || (progress.copy && withRecent(progress.copy).tracking?.leftBox);
  const ending = { record: record ?? null, ...(hasLeftBox && { shown: '' }) };
  // A message that was read may still be queued. It stays tracked, so that its echo cannot pass for another's.
  const settled = evidence.kind === 'read' ? message : amendCopy(stopTracking(message), ending);
  if (progress.status === 'delivered') return settled;
  if (evidence.kind === 'read' || !options.pointer) {
    const outcome = {
      outcome: 'working',
      outcomeDetail: null,
      failure: null,
      outcomeAt: at,
      answer: null,
    } as const;
    return moveTo(settled, { status: 'delivered', evidence, ...outcome, isGreenShown: false }, at);
  }
  // The echo of a pointer shows that the pointer arrived. The text is still unread.
  if (progress.status === 'cancelled')
    return amend(moveTo(settled, { status: 'cancelled', cause: null }, at), { late: true });
  return stall(settled, { status: 'inbox', reason: options.noType ? 'no-type' : 'too-long' }, at);
}

/** A hook turned it away. Our key has had its effect, and any text that the agent puts back in its box is ours. */
export function refused(message: Message, { at, words, record, screen, text }: EventOf<'refused'>): Message {
  const { status, copy } = message.progress;
  const marks = { ...copy?.tracking?.transcripts, ...(record && { [record.path]: record.offset + 1 }) };
  const reset = amendTracking(
    amendCopy(screen ? addBaseline(message, screen, text) : message, { shown: null, recent: undefined }),
    {
      presses: 0,
      leftBox: false,
      hasEchoed: false,
      refusedTick: screen?.tick ?? copy?.tracking?.pastedTick,
      transcripts: marks,
    },
  );
  if (status === 'delivered' || status === 'cancelled') return reset;
  return stall(
    reset,
    { status: 'inbox', reason: 'refused', cause: quoted(words.slice(0, MAX_WORDS_LENGTH)) },
    at,
  );
}
