import type { Kind } from './behaviours.ts';
import type { Keystroke } from './keys.ts';
import type { Event, Faults, Options, Speaker, TimedCommand, View } from './protocol.ts';

/** A run of the box's text. A folded paste shows its marker instead. */
interface Piece {
  text: string;
  marker?: string;
}

export interface Entry {
  /** `error` and `interrupt` are the agent's own notices of how a turn ended. */
  by: Speaker | 'error' | 'interrupt';
  text: string;
}

interface Turn {
  /** The lines of the reply that are still to come. */
  lines: string[];
  held: boolean;
  /** The message that began it, while its echo lags. */
  unechoed: string | null;
}

/** A stand-in's whole state. A step replaces its fields and never changes what they hold. */
export interface Model {
  kind: Kind;
  about: string;
  reply: string;
  faults: Faults;
  box: Piece[];
  folds: number;
  transcript: Entry[];
  turn: Turn | null;
  queue: string[];
  /** The shell command that a dialog asks about. */
  dialog: string | null;
  /** The index of its highlighted option. */
  selected: number;
  /** The commands that it asks about next, each as soon as the one before is allowed. */
  laterDialogs: string[];
  view: View;
  filter: string;
  /** Keys not yet acted on, while a paste lags. */
  backlog: Keystroke[] | null;
  /** Ticks since the last paste, until a random fault has been undone. */
  ticksSincePaste: number | null;
  ticks: number;
  exited: boolean;
}

/** A copy of the model that one action changes, with the events to log and the commands to schedule. */
export interface Step extends Model {
  events: Event[];
  scheduled: TimedCommand[];
}

export function initialModel(kind: Kind, options: Options = {}): Model {
  return {
    kind,
    about: options.about ?? '',
    reply: options.reply ?? 'Noted.\nA stand-in does no work.',
    faults: options.faults ?? {},
    box: [],
    folds: 0,
    transcript: [],
    turn: null,
    queue: [],
    dialog: null,
    selected: 0,
    laterDialogs: [],
    view: 'live',
    filter: '',
    backlog: null,
    ticksSincePaste: null,
    ticks: 0,
    exited: false,
  };
}

export function boxText({ box }: Model): string {
  return box.map(({ text }) => text).join('');
}

export function shownText({ box }: Model): string {
  return box.map(({ text, marker }) => marker ?? text).join('');
}

/** Whether a file picker is open on a trailing `@name`. */
export function isMentioning(model: Model): boolean {
  return /(?:^|\s)@\S*$/.test(shownText(model));
}

export function setFaults(step: Step, faults: Faults): void {
  step.faults = { ...step.faults, ...faults };
}

/** Uses up one of a counted fault, if any is left. */
export function spend(step: Step, fault: 'swallowEnters' | 'dropSubmitted' | 'dropQueued'): boolean {
  const left = step.faults[fault] ?? 0;
  if (left > 0) setFaults(step, { [fault]: left - 1 });
  return left > 0;
}
