/** The files in a stand-in's own folder, which is its one argument. */
export const FILES = { options: 'options.json', log: 'log.jsonl', control: 'control.sock' } as const;

/** Milliseconds, or `held` until a `catch-up` command. */
type Lag = number | 'held';

/** What can happen between a paste and the key that was meant to follow it. */
export type Interruption = 'dialog' | 'exit' | 'scroll' | 'busy' | 'wipe' | { type: string };

/** Ways to misbehave, all off by default. A count is used up; the rest last until they are set again. */
export interface Faults {
  /** Ignores this many Enters. */
  swallowEnters?: number;
  /** Ignores this many Enters after every folded paste. */
  swallowAfterFold?: number;
  /** The same after every paste, folded or not. */
  swallowAfterPaste?: number;
  /** Stops reading keys at each paste, and works through them in order afterwards. */
  pasteLag?: Lag;
  /** Takes a message and looks busy, but shows its echo only later. */
  echoLag?: Lag;
  /** Loses this many submitted messages: the box empties and a turn runs, with no echo. */
  dropSubmitted?: number;
  /** Loses this many queued messages at the moment when they would be taken. */
  dropQueued?: number;
  /** Loses this many characters from the start of the next paste. */
  losePasteStart?: number;
  /** Sent text stays in the box. A queued message shows only there, and each Enter queues it again. */
  keepSentText?: boolean;
  /** The same for queued text alone, which leaves the box when it is taken. */
  keepQueuedText?: boolean;
  onNextPaste?: Interruption | null;
  /** Lives this many milliseconds more after it has given the terminal back. */
  exitLag?: number;
  /** Replies at once, and at such length that the echo is never on screen. */
  floodReply?: boolean;
  /** Every turn runs until a `finish-turn` command. */
  holdTurns?: boolean;
  /** Every turn ends with this error from the model, in place of a reply. */
  failTurns?: string | null;
  /** A clock ticks in the footer. */
  clock?: boolean;
  /** Meets this share of pastes with a fault picked at random, and recovers by itself. */
  chaos?: { seed: number; rate: number } | null;
}

export type Command =
  | { do: 'hold-turn'; prompt?: string }
  | { do: 'finish-turn'; answer?: string }
  | { do: 'fail-turn'; error: string }
  | { do: 'interrupt' }
  | { do: 'set-reply'; text: string }
  | { do: 'open-dialog'; command?: string; next?: string[] }
  | { do: 'close-dialog' }
  | { do: 'view'; view: View }
  | { do: 'type'; text: string }
  | { do: 'wipe' }
  | { do: 'say'; by: Speaker; text: string }
  | { do: 'faults'; faults: Faults }
  | { do: 'catch-up' }
  | { do: 'exit' };

/** Only Grok draws a filter box; the others show it as scrolled. */
export type View = 'live' | 'scrolled' | 'filter';
export type Speaker = 'user' | 'agent';

export interface TimedCommand {
  afterMs: number;
  command: Command;
}

export interface Options {
  /** Shown under the banner. */
  about?: string;
  /** What it answers, streamed a line at a time. */
  reply?: string;
  /** The time from one line of a reply to the next. */
  lineMs?: number;
  faults?: Faults;
  /** Commands that it gives itself, timed from its start. */
  script?: TimedCommand[];
  /** Plays the script again at this interval. */
  repeatMs?: number;
}

/** A line of the log. A message has reached the agent's model once it is `submitted` or `taken`. */
export interface Event {
  event:
    | 'started'
    | 'input'
    | 'submitted'
    | 'queued'
    | 'taken'
    | 'dropped'
    | 'paste-cut'
    | 'enter-swallowed'
    | 'turn-cut'
    | 'turn-ended'
    | 'turn-failed'
    | 'dialog-answered'
    | `chose-${'allow' | 'always' | 'deny'}`
    | 'shell-command'
    | 'slash-command'
    | 'line-continued'
    | 'mention-completed'
    | 'filtered'
    | 'cleared'
    | 'fault'
    | 'exited';
  text?: string;
}
