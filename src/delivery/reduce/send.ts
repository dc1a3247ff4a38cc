import { isPartlyHidden, isTiny } from '../../agents/pasted.ts';
import { ifBusyOf } from '../../agents/profile.ts';
import { afterAction, afterLook, newAttempt, pressesOf, resumedAttempt } from '../attempt.ts';
import { quoted } from '../cause.ts';
import type { Message } from '../message.ts';
import { baselineOf, type Paste, redacted, startWatch } from '../paste.ts';
import { type Attempt, isPlanned, type Reason, type Stalled, ticketOf } from '../progress.ts';
import {
  addBaseline,
  amend,
  amendAwaited,
  amendPaste,
  type EventOf,
  keepRecent,
  moveTo,
  stall,
  stopAwaiting,
} from './change.ts';

export function reopened(message: Message, { at, ticket, by, agent, pane }: EventOf<'reopened'>): Message {
  // The agent was restarted. The old paste is in no box now, and sorts before every paste into the new process.
  const addressed =
    agent === message.agent
      ? message
      : { ...amendPaste(stopAwaiting(message), { shown: null, seq: 0 }), agent, pane };
  // A retry releases planned or held mail for good, even if the agent cannot take it just now.
  return moveTo(
    isPlanned(message.progress) ? amend(addressed, { releasedAt: at }) : addressed,
    { status: 'sending', ticket, cause: { is: 'reopened', by }, before: message.progress.status },
    at,
  );
}

/** Text that may be in the box passes to the holder of `ticket`. Untyped mail waits in the inbox. */
export function senderDied(message: Message, { at, ticket }: EventOf<'sender-died'>): Message {
  const { progress } = message;
  if (progress.status !== 'sending') return message;
  if (!progress.copy) return stall(message, { status: 'inbox', reason: 'sender-died' }, at);
  return { ...message, progress: { ...progress, ticket, late: true, before: undefined } };
}

export function turnCame(message: Message, { tick, text, input, isOrphan }: EventOf<'turn-came'>): Message {
  const { options, progress } = message;
  const attempt = newAttempt(input, ifBusyOf(input, options.ifBusy, text), progress.copy, tick);
  if (isOrphan && progress.copy) return withAttempt(message, resumedAttempt(attempt, progress.copy));
  return withAttempt(message, options.found ? { ...attempt, pastedAt: tick } : attempt);
}

export function senderLooked(message: Message, { look }: EventOf<'sender-looked'>): Message {
  const attempt = attemptOf(message);
  return attempt ? withAttempt(message, afterLook(attempt, look)) : message;
}

export function pasting(message: Message, event: EventOf<'pasting'>): Message {
  const note = `with no courier running, it went ahead of ${event.passed.join(', ')}`;
  const needsNote = event.passed.length > 0 && !message.notes.includes(note);
  return amend(needsNote ? { ...message, notes: [...message.notes, note] } : message, {
    copy: newPaste(event),
  });
}

export function pasteWithheld(message: Message): Message {
  return amend(message, { copy: attemptOf(message)?.earlierPaste ?? null });
}

export function foundInBox(message: Message, event: EventOf<'found-in-box'>): Message {
  const { reading } = event.screen;
  const found = amend(message, { copy: { ...newPaste(event), shown: reading.draft } });
  return amendAwaited(found, { partlyHidden: isPartlyHidden(reading, event.screen.input) });
}

export function pressing(message: Message, { screen, text, transcripts }: EventOf<'pressing'>): Message {
  const attempt = attemptOf(message);
  if (!attempt) return message;
  const shown = amendPaste(addBaseline(message, screen, text), { shown: screen.reading.draft });
  // A record from before the first key, such as a late one of a person's equal text, is not of this paste.
  const isFirst = message.progress.copy?.tracking?.presses === 0;
  return amendAwaited(shown, {
    presses: attempt.presses + 1,
    busyAtPress: attempt.busySeen,
    ...(isFirst && { transcripts }),
  });
}

export function acted(message: Message, { tick, action, look }: EventOf<'acted'>): Message {
  const attempt = attemptOf(message);
  if (!attempt) return message;
  const next = withAttempt(message, afterAction(attempt, action, look, tick));
  const recent = message.progress.copy?.recent;
  if (action.do !== 'press' || attempt.presses > 0 || !recent?.watch) return next;
  // An echo that shows before our first key is not ours: a person may have just sent the same text.
  const baseline = baselineOf(look);
  return amendPaste(next, {
    recent: { ...recent, watch: { ...recent.watch, baselines: [baseline, baseline] } },
  });
}

export function ended(message: Message, { at, ticket, result }: EventOf<'send-ended'>): Message {
  const { progress } = message;
  if (progress.status !== 'sending' || progress.ticket !== ticket) return message;
  const { attempt, before, copy } = progress;
  const earlier = attempt ? attempt.earlierPaste : copy;
  const isSamePaste = copy?.seq === earlier?.seq && !attempt?.inherited;
  // A press that was recorded and then called off must not count.
  const presses = (isSamePaste ? (earlier?.tracking?.presses ?? 0) : 0) + (attempt?.presses ?? 0);
  // An unconfirmed message stays so if its retry pressed nothing: the earlier key may still have submitted it.
  const staysUnproven =
    result.status === 'inbox' && before === 'unconfirmed' && isSamePaste && !attempt?.presses;
  const standing: Stalled = {
    ...result,
    reason: reasonFor(result, copy),
    ...(staysUnproven && { status: 'unconfirmed' }),
  };
  // Once we have given up waiting for the paste, whatever turns up in the box is a person's.
  const kept = amendAwaited(keepRecent(message), {
    presses,
    ...(standing.reason === 'not-shown' && { leftBox: true }),
  });
  return stall(kept, attempt?.isOrphan ? orphanResult(standing, attempt) : standing, at);
}

export function failed(
  message: Message,
  { at, ticket, error, wasPressing }: EventOf<'send-failed'>,
): Message {
  const attempt = attemptOf(message);
  if (!attempt || ticketOf(message.progress) !== ticket) return message;
  const presses = attempt.presses + Number(wasPressing);
  const result = {
    status: presses > 0 ? 'unconfirmed' : 'inbox',
    reason: 'error',
    cause: quoted(error),
  } as const;
  return ended(withAttempt(message, { ...attempt, presses }), { type: 'send-ended', at, ticket, result });
}

export function ledgerFailed(message: Message, { at, error }: EventOf<'ledger-failed'>): Message {
  const { status, copy } = message.progress;
  if (status !== 'sending') return message;
  return moveTo(
    message,
    { status: copy?.tracking?.presses ? 'unconfirmed' : 'inbox', reason: 'error', cause: quoted(error) },
    at,
  );
}

/** What the sender's looks add to the reason that its last decision gave. */
function reasonFor({ reason }: Stalled, copy: Paste | null): Reason {
  if (reason === 'no-echo' && copy?.recent?.hasEchoed) return 'no-record';
  const isOutOfSight = reason === 'not-shown' || reason === 'unknown' || reason === 'draft';
  return isOutOfSight && copy?.tracking && !copy.tracking.leftBox && isTiny(copy.tracking.size)
    ? 'clipped'
    : reason;
}

/** Nobody watched between the sender's death and now. Unless we pressed or saw it queued, it may have been taken. */
function orphanResult(result: Stalled, { presses, earlierPaste }: Attempt): Stalled {
  const wasResumed = result.status === 'pending' || presses !== pressesOf(earlierPaste);
  return wasResumed ? result : { status: 'unconfirmed', reason: 'sender-died' };
}

function newPaste({ at, tick, seq, screen, text, transcripts }: EventOf<'pasting' | 'found-in-box'>): Paste {
  const tracking = {
    pastedTick: tick,
    baselines: [redacted(baselineOf(screen), text)],
    size: screen.size,
    presses: 0,
    busyAtPress: false,
    leftBox: false,
    transcripts,
    needsRecord: false,
  };
  return { typedAt: at, seq, record: null, shown: null, tracking, recent: { watch: startWatch(screen) } };
}

function attemptOf({ progress }: Message): Attempt | undefined {
  return progress.status === 'sending' ? progress.attempt : undefined;
}

function withAttempt(message: Message, attempt: Attempt): Message {
  const { progress } = message;
  return progress.status === 'sending' ? { ...message, progress: { ...progress, attempt } } : message;
}
