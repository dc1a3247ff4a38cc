import type { IfBusy, InputSettings } from '../agents/input.ts';
import { isBoxInView } from '../agents/pasted.ts';
import type { Reading } from '../agents/reading.ts';
import type { Tick } from '../system/clock.ts';
import type { Key } from '../system/keys.ts';
import type { Location } from './evidence/location.ts';
import type { Copy, Stalled } from './progress.ts';
import { mayBeDrawingPaste } from './redraw.ts';

/** Between looks this far apart, a whole turn can come and go. */
const UNSEEN_TURN_MS = 1000;

/** What one look says about one send. */
export interface Look {
  /** When the look began. */
  tick: Tick;
  reading: Reading;
  inputOff: boolean;
  /** Where our own text shows. */
  location: Location;
  /** The box holds nothing but a message of ours that was delivered, or what clearing has left of it. */
  leftover: boolean;
  /** The paste before ours never showed. */
  followsLostPaste?: boolean;
}

/** What a send has done and seen so far. */
export interface Attempt {
  input: InputSettings;
  ifBusy: IfBusy;
  /** The copy that an earlier send had pasted, if any. */
  earlierCopy: Copy | null;
  /** It goes on where a dead sender left off. */
  isOrphan: boolean;
  /** When the current wait began: at the start, or at the last write. */
  since: Tick;
  /** The draft on which the clear key was last pressed. */
  cleared: string | null;
  pastedAt: Tick | null;
  /** The next press is recorded. Only a fresh look stands between it and the pane. */
  armed: boolean;
  presses: number;
  /** The presses were a dead sender's. Nobody knows what it saw next, so none is added. */
  inherited: boolean;
  /** It stays set, since Claude shows no busy sign while its box holds text. */
  busySeen: boolean;
  busyAtPress: boolean;
  /** The conversation at the last press. */
  conversation: string;
  /** Since the last press the box or the conversation has changed or been hidden, or the looks have paused. */
  mayHaveWorked: boolean;
  lookedAt: Tick;
  /** Since when the box has been hidden, or has held something else. */
  unclearSince: Tick | null;
}

export type Action =
  | { do: 'look'; afterMs: number }
  | { do: 'clear'; key: Key }
  | { do: 'paste' }
  | { do: 'arm' }
  | { do: 'press'; key: Key }
  | { do: 'end'; result: Stalled };

export function newAttempt(
  input: InputSettings,
  ifBusy: IfBusy,
  earlierCopy: Copy | null,
  now: Tick,
): Attempt {
  return {
    input,
    ifBusy,
    earlierCopy,
    isOrphan: false,
    since: now,
    cleared: null,
    pastedAt: null,
    armed: false,
    presses: 0,
    inherited: false,
    busySeen: false,
    busyAtPress: false,
    conversation: '',
    mayHaveWorked: false,
    lookedAt: now,
    unclearSince: null,
  };
}

/** Goes on from what a dead sender had recorded. */
export function resumedAttempt(attempt: Attempt, copy: Copy): Attempt {
  const presses = pressesOf(copy);
  const busyAtPress = copy.tracking?.busyAtPress ?? false;
  const pastedAt = Math.min(copy.tracking?.pastedTick ?? Infinity, attempt.since);
  return {
    ...attempt,
    isOrphan: true,
    pastedAt,
    since: presses > 0 ? attempt.since : pastedAt,
    presses,
    inherited: presses > 0,
    busyAtPress,
    busySeen: busyAtPress,
  };
}

/** Once tracking has ended, a copy that was seen in the box is taken to have been pressed. */
export function pressesOf(copy: Copy | null): number {
  return copy?.tracking?.presses ?? Number(Boolean(copy && copy.shown !== null));
}

export function keyFor({ busySeen, input }: Attempt): Key {
  return busySeen ? input.queueKey : input.submitKey;
}

export function afterLook(attempt: Attempt, { tick, reading, location }: Look): Attempt {
  const isBusy = reading.state === 'busy' || reading.queued;
  const isPasted = attempt.pastedAt !== null;
  const isHidden = !isBoxInView(reading);
  const hasGap = isHidden || tick - attempt.lookedAt > UNSEEN_TURN_MS;
  const hasChanged = location !== 'box' || conversationOf(reading) !== attempt.conversation;
  const isUnclear = isHidden
    ? !mayBeDrawingPaste(reading, attempt.pastedAt)
    : isPasted && location !== 'box' && Boolean(reading.draft);
  return {
    ...attempt,
    // A retry that finds its text still in the box goes on from there, and never pastes.
    pastedAt: attempt.pastedAt ?? (location === 'box' ? tick : null),
    busySeen: isBusy || (attempt.busySeen && isPasted),
    mayHaveWorked: attempt.mayHaveWorked || hasGap || hasChanged,
    lookedAt: tick,
    unclearSince: isUnclear ? (attempt.unclearSince ?? tick) : null,
  };
}

/** The attempt once `action`, decided on `look`, has been carried out. */
export function afterAction(attempt: Attempt, action: Action, { reading }: Look, now: Tick): Attempt {
  switch (action.do) {
    case 'clear':
      return { ...attempt, since: now, cleared: reading.draft };
    case 'paste':
      return { ...attempt, since: now, pastedAt: now };
    case 'arm':
      return { ...attempt, armed: true };
    case 'press':
      return {
        ...attempt,
        since: now,
        armed: false,
        presses: attempt.presses + 1,
        busyAtPress: attempt.busySeen,
        conversation: conversationOf(reading),
        mayHaveWorked: false,
      };
    default:
      return attempt;
  }
}

function conversationOf({ history }: Reading): string {
  return history.map(({ text }) => text).join('\n');
}
