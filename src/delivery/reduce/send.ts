import { isPartlyHidden, isTiny } from '../../agents/pasted.ts';
import { ifBusyOf } from '../../agents/profile.ts';
import { afterAction, afterLook, newAttempt, pressesOf, resumedAttempt } from '../attempt.ts';
import { quoted, type Reason } from '../cause.ts';
import type { SendEvent } from '../events.ts';
import type { Message } from '../message.ts';
import { baselineOf, type Paste, redacted, startWatch } from '../paste.ts';
import { type Attempt, causeOf, isPlanned, type Stalled, ticketOf } from '../progress.ts';
import {
  addBaseline,
  amend,
  amendAwaited,
  amendPaste,
  type EventOf,
  keepRecent,
  moveTo,
  type Reducers,
  stall,
  stopAwaiting,
} from './change.ts';

export const SEND_REDUCERS: Reducers<SendEvent> = {
  reopened(message, { at, ticket, by, agent, pane, kind }) {
    // The agent was restarted. The old paste is in no box now, and sorts before every paste into the new process.
    const moved =
      agent === message.agent
        ? message
        : { ...amendPaste(stopAwaiting(message), { shown: null, seq: 0 }), agent, pane, kind };
    const isTrial = causeOf(message.progress)?.is === 'usage-limit';
    const addressed = isTrial ? { ...moved, options: { ...moved.options, isTrial } } : moved;
    // A retry releases planned or held mail for good, even if the agent cannot take it just now.
    return moveTo(
      isPlanned(message.progress) ? amend(addressed, { releasedAt: at }) : addressed,
      { status: 'sending', ticket, cause: { is: 'reopened', by }, before: message.progress.status },
      at,
    );
  },

  /** Text that may be in the box passes to the holder of `ticket`. Untyped mail waits in the inbox. */
  'sender-died'(message, { at, ticket }) {
    const { progress } = message;
    if (progress.status !== 'sending') return message;
    if (!progress.paste) return stall(message, { status: 'inbox', reason: 'sender-died' }, at);
    return { ...message, progress: { ...progress, ticket, late: true, before: undefined } };
  },

  'lease-taken'(message, { tick, text, input, isOrphan }) {
    const { options, progress } = message;
    const fresh = newAttempt(input, ifBusyOf(input, options.ifBusy, text), progress.paste, tick);
    const attempt = { ...fresh, insistsOnQueue: options.ifBusy === 'queue' };
    if (isOrphan && progress.paste) return withAttempt(message, resumedAttempt(attempt, progress.paste));
    return withAttempt(message, options.found ? { ...attempt, pastedAt: tick } : attempt);
  },

  'sender-looked'(message, { look }) {
    const attempt = attemptOf(message);
    return attempt ? withAttempt(message, afterLook(attempt, look)) : message;
  },

  pasting(message, event) {
    const note = `with no courier running, it went ahead of ${event.passed.join(', ')}`;
    const needsNote = event.passed.length > 0 && !message.notes.includes(note);
    return amend(needsNote ? { ...message, notes: [...message.notes, note] } : message, {
      paste: newPaste(event),
    });
  },

  'paste-withheld'(message) {
    return amend(message, { paste: attemptOf(message)?.earlierPaste ?? null });
  },

  'found-in-box'(message, event) {
    const { reading } = event.screen;
    const found = amend(message, { paste: { ...newPaste(event), shown: reading.draft } });
    return amendAwaited(found, { partlyHidden: isPartlyHidden(reading, event.screen.input) });
  },

  pressing(message, { screen, text, transcripts }) {
    const attempt = attemptOf(message);
    if (!attempt) return message;
    const shown = amendPaste(addBaseline(message, screen, text), { shown: screen.reading.draft });
    // A record from before the first key, such as a late one of a person's equal text, is not of this paste.
    const isFirst = message.progress.paste?.awaited?.presses === 0;
    return amendAwaited(shown, {
      presses: attempt.presses + 1,
      busyAtPress: attempt.busySeen,
      ...(isFirst && { transcripts }),
    });
  },

  acted(message, { tick, action, look }) {
    const attempt = attemptOf(message);
    if (!attempt) return message;
    const next = withAttempt(message, afterAction(attempt, action, look, tick));
    const recent = message.progress.paste?.recent;
    if (action.do !== 'press' || attempt.presses > 0 || !recent?.watch) return next;
    // An echo that shows before our first key is not ours: a person may have just sent the same text.
    const baseline = baselineOf(look);
    return amendPaste(next, {
      recent: { ...recent, watch: { ...recent.watch, baselines: [baseline, baseline] } },
    });
  },

  'send-ended': ended,

  'send-failed'(message, { at, ticket, error, wasPressing }) {
    const attempt = attemptOf(message);
    if (!attempt || ticketOf(message.progress) !== ticket) return message;
    const presses = attempt.presses + Number(wasPressing);
    const result = afterError(error, presses);
    return ended(withAttempt(message, { ...attempt, presses }), { type: 'send-ended', at, ticket, result });
  },

  'ledger-failed'(message, { at, error }) {
    const { progress } = message;
    if (progress.status !== 'sending') return message;
    return moveTo(message, afterError(error, progress.paste?.awaited?.presses ?? 0), at);
  },
};

function ended(message: Message, { at, ticket, result }: EventOf<'send-ended'>): Message {
  const { progress } = message;
  if (progress.status !== 'sending' || progress.ticket !== ticket) return message;
  const { attempt, before, paste } = progress;
  const earlier = attempt ? attempt.earlierPaste : paste;
  const isSamePaste = paste?.seq === earlier?.seq && !attempt?.inherited;
  // A press that was recorded and then called off must not count.
  const presses = (isSamePaste ? (earlier?.awaited?.presses ?? 0) : 0) + (attempt?.presses ?? 0);
  // An unconfirmed message stays so if its retry pressed nothing: the earlier key may still have submitted it.
  const staysUnproven =
    result.status === 'inbox' && before === 'unconfirmed' && isSamePaste && !attempt?.presses;
  const standing: Stalled = {
    ...result,
    reason: reasonFor(result, paste),
    ...(staysUnproven && { status: 'unconfirmed' }),
  };
  // Once we have given up waiting for the paste, whatever turns up in the box is a person's.
  const kept = amendAwaited(keepRecent(message), {
    presses,
    ...(standing.reason === 'not-shown' && { leftBox: true }),
  });
  return stall(kept, attempt?.isOrphan ? orphanResult(standing, attempt) : standing, at);
}

/** Once a key may have gone, the agent may have the message. */
function afterError(error: string, presses: number): Stalled {
  return { status: presses > 0 ? 'unconfirmed' : 'inbox', reason: 'error', cause: quoted(error) };
}

/** What the sender's looks add to the reason that its last decision gave. */
function reasonFor({ reason }: Stalled, paste: Paste | null): Reason {
  if (reason === 'no-echo' && paste?.recent?.hasEchoed) return 'no-record';
  const isOutOfSight = reason === 'not-shown' || reason === 'unknown' || reason === 'draft';
  return isOutOfSight && paste?.awaited && !paste.awaited.leftBox && isTiny(paste.awaited.size)
    ? 'clipped'
    : reason;
}

/** Nobody watched between the sender's death and now. Unless we pressed or saw it queued, it may have been taken. */
function orphanResult(result: Stalled, { presses, earlierPaste }: Attempt): Stalled {
  const wasResumed = result.status === 'pending' || presses !== pressesOf(earlierPaste);
  return wasResumed ? result : { status: 'unconfirmed', reason: 'sender-died' };
}

function newPaste({ at, tick, seq, screen, text, transcripts }: EventOf<'pasting' | 'found-in-box'>): Paste {
  const awaited = {
    pastedTick: tick,
    baselines: [redacted(baselineOf(screen), text)],
    size: screen.size,
    presses: 0,
    busyAtPress: false,
    leftBox: false,
    transcripts,
    needsRecord: false,
  };
  return { typedAt: at, seq, record: null, shown: null, awaited, recent: { watch: startWatch(screen) } };
}

function attemptOf({ progress }: Message): Attempt | undefined {
  return progress.status === 'sending' ? progress.attempt : undefined;
}

function withAttempt(message: Message, attempt: Attempt): Message {
  const { progress } = message;
  return progress.status === 'sending' ? { ...message, progress: { ...progress, attempt } } : message;
}
