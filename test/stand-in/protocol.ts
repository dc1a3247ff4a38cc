import type { AgentEvent, DemoFaults, View } from '../../src/demo/stand-in/agent.ts';
import type { DemoTurn, ScriptOptions } from '../../src/demo/stand-in/script.ts';

/** In a stand-in's own folder. The socket takes a JSON `Command` a line, and the log holds an `Event` a line. */
export const FILES = { log: 'log.jsonl', control: 'control.sock' } as const;

/** Milliseconds, or `held` until a `catch-up` command. */
type Lag = number | 'held';

/** What can happen between a paste and the key that was meant to follow it. */
type Interruption = 'dialog' | 'exit' | 'scroll' | 'busy' | 'wipe' | { type: string };

/** More ways to misbehave than the demo shows, all off by default. A count is used up; the rest last until they are set again. */
export interface Faults extends DemoFaults {
  /** Ignores this many Enters after every folded paste. */
  swallowAfterFold?: number;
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
  onNextPaste?: Interruption | null;
  /** Lives this many milliseconds more after it has given the terminal back. */
  exitLag?: number;
  /** Replies at once, and at such length that the echo is never on screen. */
  floodReply?: boolean;
  /** Every turn runs until a `finish-turn` command. */
  holdTurns?: boolean;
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
  | { do: 'say'; by: 'user' | 'agent'; text: string }
  | { do: 'faults'; faults: Faults }
  | { do: 'catch-up' }
  | { do: 'go-on' }
  | { do: 'exit' };

/** Runs a program under the stand-in, as a tool does. The answer is how it ended, in JSON. */
export interface Run {
  do: 'run';
  argv: string[];
}

/** More ways for one of Claude's turns to go than the demo shows. */
export interface Turn extends DemoTurn {
  /**
   * - `login`: a 401.
   * - `context`: this and every later prompt fails until `/compact`, and those later ones use up no turn.
   * - `cut`: a filter stops it after its `reply`.
   * - `hang`: busy and silent until Esc, or `finishTurn`.
   * - `crash`: the process exits 1.
   */
  ends?: 'login' | 'context' | 'cut' | 'empty' | 'hang' | 'crash';
  /** It starts this shell command. Once that exits it says `report`, unprompted, which uses up no turn. */
  background?: { command: string; report: string };
}

export interface Options extends ScriptOptions {
  /** For Claude. With them, even with none, it keeps a transcript and takes `--resume ID`. A restart goes on in the list. */
  turns?: Turn[];
  faults?: Faults;
}

export interface Event {
  event:
    | AgentEvent
    | 'started'
    | 'input'
    | 'dropped'
    | 'paste-cut'
    | 'fault'
    | 'played'
    | 'crashed'
    | 'session'
    | 'resumed';
  text?: string;
}
