import type { Handling, IfBusy, Key } from '../../agents/handling.ts';
import type { Reading } from '../../agents/reading.ts';
import type { Reason } from '../../ledger/message.ts';
import type { Whereabouts } from '../evidence/whereabouts.ts';

/** Between looks this far apart, a whole turn can come and go. */
const LAPSE_MS = 1000;

/** What one look says about one send. */
export interface Look {
  /** When the look began. */
  at: number;
  reading: Reading;
  inputOff: boolean;
  /** Where our own text shows. */
  where: Whereabouts;
  /** The box holds nothing but a message of ours that was delivered, or what clearing has left of it. */
  leftover: boolean;
}

/** What a send has done and seen so far. */
export interface Attempt {
  handling: Handling;
  ifBusy: IfBusy;
  /** When the current wait began: at the start, or at the last write. */
  since: number;
  /** The draft on which the clear key was last pressed. */
  cleared: string | null;
  pastedAt: number | null;
  /** The next press is recorded. Only a fresh look stands between it and the pane. */
  armed: boolean;
  presses: number;
  /** The presses were a dead sender's. Nobody knows what it saw next, so none is added. */
  inherited: boolean;
  /** Sticky, since Claude shows no busy sign while its box holds text. */
  busySeen: boolean;
  busyAtPress: boolean;
  /** The conversation at the last press. */
  conversation: string;
  /** The box was seen empty after a press, so the same text there now is a person's doing. */
  emptied: boolean;
  /** Since the last press the looks have paused, or the screen has hidden whether the agent is at work. */
  lapsed: boolean;
  lookedAt: number;
  /** Since when the screen has been unreadable, or the box has held something else. */
  oddSince: number | null;
}

export interface Outcome {
  status: 'inbox' | 'pending' | 'unconfirmed';
  reason: Reason;
  cause?: string | null;
}

export type Action =
  | { do: 'look'; afterMs: number }
  | { do: 'clear'; key: Key }
  | { do: 'paste' }
  | { do: 'arm'; afterMs: number }
  | { do: 'press'; key: Key }
  | { do: 'end'; outcome: Outcome };

export function newAttempt(handling: Handling, ifBusy: IfBusy, now: number): Attempt {
  return {
    handling,
    ifBusy,
    since: now,
    cleared: null,
    pastedAt: null,
    armed: false,
    presses: 0,
    inherited: false,
    busySeen: false,
    busyAtPress: false,
    conversation: '',
    emptied: false,
    lapsed: false,
    lookedAt: now,
    oddSince: null,
  };
}

export function afterLook(attempt: Attempt, { at, reading, where }: Look): Attempt {
  const isBusy = reading.state === 'busy' || reading.queued;
  const isOdd =
    reading.state === 'unknown' || (attempt.pastedAt !== null && where !== 'box' && Boolean(reading.draft));
  const isHidden = !['idle', 'busy', 'draft'].includes(reading.state);
  return {
    ...attempt,
    // A retry that finds its text still in the box goes on from there, and never pastes.
    pastedAt: attempt.pastedAt ?? (where === 'box' ? at : null),
    busySeen: isBusy || (attempt.busySeen && attempt.pastedAt !== null),
    emptied: attempt.emptied || (attempt.presses > 0 && reading.draft === ''),
    lapsed: attempt.lapsed || isHidden || at - attempt.lookedAt > LAPSE_MS,
    lookedAt: at,
    oddSince: isOdd ? (attempt.oddSince ?? at) : null,
  };
}

/** The attempt once `action`, decided on `look`, has been carried out. */
export function afterAction(attempt: Attempt, action: Action, { reading }: Look, now: number): Attempt {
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
        lapsed: false,
      };
    default:
      return attempt;
  }
}

export function conversationOf({ history }: Reading): string {
  return history.map(({ text }) => text).join('');
}
