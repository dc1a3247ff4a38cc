import { isDeepStrictEqual } from 'node:util';
import { isBoxInView } from '../agents/pasted.ts';
import type { IfBusy, InputSettings } from '../agents/profile.ts';
import type { Reading } from '../agents/reading.ts';
import type { Key } from '../system/keys.ts';
import type { Tick } from '../system/time.ts';
import type { Location, Paste } from './paste.ts';
import type { Attempt, Stalled } from './progress.ts';

/** Between looks this far apart, a whole turn can come and go. */
const UNSEEN_TURN_MS = 1000;
/** How long an unclear screen gets to settle. */
export const REDRAW_MS = 300;
/** These come from tmux and the process table, whatever the screen shows. */
const OFF_SCREEN_RULES = ['copy-mode', 'editor-process'];
/** Codex hides its cursor while it draws a paste, and Gemini CLI can leave its scrollbar raised for a frame. */
const SLOW_RULES = ['cursor-elsewhere', 'scrollbar'];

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
  /** The box holds our text, and the conversation has gained an echo of it since the last press. */
  showsEcho?: boolean;
}

export type Action =
  | { do: 'look'; afterMs: number }
  | { do: 'clear'; key: Key }
  | { do: 'paste' }
  | { do: 'arm' }
  /** `isAwake` is its result. */
  | { do: 'probe'; isAwake?: boolean }
  | { do: 'press'; key: Key }
  | { do: 'end'; result: Stalled };

export function newAttempt(
  input: InputSettings,
  ifBusy: IfBusy,
  earlierPaste: Paste | null,
  now: Tick,
): Attempt {
  return {
    input,
    ifBusy,
    earlierPaste,
    isOrphan: false,
    since: now,
    cleared: null,
    pastedAt: null,
    armed: false,
    presses: 0,
    inherited: false,
    busySeen: false,
    busyAtPress: false,
    conversation: [],
    echoSeen: false,
    mayHaveWorked: false,
    lookedAt: now,
    unclearSince: null,
  };
}

/** Goes on from what a dead sender had recorded. */
export function resumedAttempt(attempt: Attempt, paste: Paste): Attempt {
  const presses = pressesOf(paste);
  const busyAtPress = paste.awaited?.busyAtPress ?? false;
  const pastedAt = Math.min(paste.awaited?.pastedTick ?? Infinity, attempt.since);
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

/** The count goes once no evidence is awaited. A paste that was seen in the box is then taken to have had one. */
export function pressesOf(paste: Paste | null): number {
  return paste?.awaited?.presses ?? Number(Boolean(paste && paste.shown !== null));
}

export function keyFor({ busySeen, input }: Attempt): Key {
  return busySeen ? input.queueKey : input.submitKey;
}

export function afterLook(attempt: Attempt, { tick, reading, location, showsEcho }: Look): Attempt {
  const isBusy = reading.state === 'busy' || reading.queued;
  const isPasted = attempt.pastedAt !== null;
  const isHidden = !isBoxInView(reading);
  const hasGap = isHidden || tick - attempt.lookedAt > UNSEEN_TURN_MS;
  const hasChanged = location !== 'box' || !isDeepStrictEqual(reading.history, attempt.conversation);
  const isUnclear = isHidden
    ? !mayBeDrawingPaste(reading, attempt.pastedAt)
    : isPasted && location !== 'box' && Boolean(reading.draft);
  return {
    ...attempt,
    // A retry that finds its text still in the box goes on from there, and never pastes.
    pastedAt: attempt.pastedAt ?? (location === 'box' ? tick : null),
    busySeen: isBusy || (attempt.busySeen && isPasted),
    mayHaveWorked: attempt.mayHaveWorked || hasGap || hasChanged,
    echoSeen: attempt.echoSeen || Boolean(showsEcho),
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
    case 'probe':
      return { ...attempt, probed: { at: now, isAwake: Boolean(action.isAwake) } };
    case 'press':
      return {
        ...attempt,
        since: now,
        armed: false,
        presses: attempt.presses + 1,
        busyAtPress: attempt.busySeen,
        conversation: reading.history,
        mayHaveWorked: false,
        probed: undefined,
      };
    default:
      return attempt;
  }
}

/**
 * A capture can land inside a frame. When Claude's box grows, its new top edge comes first, and then reads as a
 * dialog above the old box. No such accident gives a dialog its options.
 */
export function mayBeHalfDrawn({ rule, dialog }: Reading): boolean {
  return !dialog && !OFF_SCREEN_RULES.includes(rule);
}

/** A sign that can last for as long as a paste takes to draw. A blank screen may also be an agent on its way out. */
export function mayBeDrawingPaste({ state, rule }: Reading, pastedAt: Tick | null): boolean {
  return pastedAt !== null && (state === 'starting' || SLOW_RULES.includes(rule));
}
