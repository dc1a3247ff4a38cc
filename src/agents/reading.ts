import type { Tick } from '../system/time.ts';
import type { EndingShape, InputSettings } from './profile.ts';

export const STATES = [
  'idle',
  'busy',
  'draft',
  'scrolled',
  'blocked',
  'starting',
  'exited',
  'unknown',
] as const;
export type State = (typeof STATES)[number];

/** The rules by which an agent is busy though its screen is at rest: its transcript says so, or its status file. */
export const BUSY_BY_FILE = { transcript: 'open-turn', status: 'status-file' } as const;

/** The kinds of failure that an agent's notice can tell of. */
export type ShownFailureKind = NonNullable<EndingShape['failure']>;

/** What one of a profile's `endings` says of the row that it fits. */
export interface EndingMark {
  outcome: EndingShape['name'];
  failure?: ShownFailureKind;
  /** It holds for its turn though more rows follow. */
  anywhere?: true;
}

/** One row of the conversation, without gutters, marks, clocks or scrollbars. A blank row has empty text. */
export interface HistoryRow {
  text: string;
  /**
   * `user`: the row can begin the echo of a submitted message. It has the agent's echo mark or, for an
   * agent that has none, begins a paragraph. `other`: it begins something else. null: it continues.
   */
  opens: 'user' | 'other' | null;
  /** The row begins a notice of how a turn ended. `endingOf` reads these. */
  ending?: EndingMark;
}

export interface DialogOption {
  number: number;
  label: string;
  /** `allow` is for this once. `always` lasts beyond it. */
  effect: 'allow' | 'always' | 'deny' | 'other';
  /** It takes a typed reply. */
  takesText?: boolean | undefined;
  /** Only a checkbox has it. Any number of those can be chosen together. */
  ticked?: boolean | undefined;
}

export function hasCheckboxes(options: DialogOption[]): boolean {
  return options.some(({ ticked }) => ticked !== undefined);
}

/** What a person answers a dialog with. */
export interface DialogAnswer {
  /** One option, or any checkboxes. A reply needs no number. */
  numbers: number[];
  text?: string | undefined;
}

/** A dialog that `choose` can answer. */
export interface Dialog {
  /** Changes with its content, and with each new opening that was seen. */
  id: string;
  question: string;
  /** The command, file or plan that it asks about, a line a row. Empty for a plain question. */
  subject: string;
  /** The agent itself shows only part of the subject. */
  subjectCut?: boolean;
  options: DialogOption[];
  /** Its list scrolls, and has more options than these. */
  optionsCut?: boolean | undefined;
  /** Its place in a form of several questions. */
  step?: { number: number; of: number } | undefined;
  /** It offers a plan for approval. `choose` with no answer prints the plan whole. */
  offersPlan?: boolean | undefined;
}

/** A dialog, and the whole of the plan that it offers: null with none, or where that is not known. */
export interface WholeDialog extends Dialog {
  plan: string | null;
}

/** A dialog as one frame shows it. */
export interface ShownDialog extends Omit<Dialog, 'id'> {
  control: {
    layout: 'list' | 'buttons';
    /** The number of the highlighted option. Null with no highlight, as while the box has the keys. */
    selected: number | null;
    /** For each option, the key that answers with it at once. Null where it must be selected and confirmed. */
    keys: (string | null)[];
    /** The key of the profile's form that describes it. */
    form?: string;
    /** The number of the row on which Enter goes on from checkboxes, while that is in view. */
    done?: number | undefined;
  };
}

/** What the classifier makes of one frame. */
export interface Reading {
  /** The profile's kind; null where no agent is in the foreground. */
  kind: string | null;
  state: State;
  /** The name of the rule that gave the state, such as `copy-mode` or `shell-mode`. */
  rule: string;
  /** The rows of the screen that the rule rests on. */
  signs: string[];
  /** The input box's visible text, a line a row: empty for a placeholder or suggestion, null with no box. */
  draft: string | null;
  /** Whether the box is as tall as it gets, so that rows of the draft may be out of view. */
  draftClipped: boolean;
  queued: boolean;
  /** The queue key would do something else for now, as Gemini's Tab does while a shell command runs. */
  cannotQueue?: true;
  /** The queue key could answer a dialog that opens just then, as Cursor's Enter can unless it runs everything. */
  queueUnsafe?: true;
  /** The visible text of each waiting message, oldest first, without marks, ellipses or "+N lines". */
  queue: string[];
  /** The conversation, top to bottom: never the box, the queue, a spinner, an overlay or a pinned header. */
  history: HistoryRow[];
  /** An echo and a reply look the same here, as in pi where nothing is shaded. An echo alone then proves nothing. */
  echoesUnmarked?: true;
  /** What a dialog asks, in one line. */
  question: string | null;
  dialog?: ShownDialog;
  /** The agent's own count of its work in the background, such as "2 shells", whichever turn started it. */
  background?: string;
  /** It pursues a goal, and so starts turn after turn. */
  hasGoal?: true;
  /** A count that changes whenever a reply is completed, where nothing else tells that from an interrupt. */
  tally?: string;
  /** While a notice of a usage limit ends the conversation. */
  limit?: {
    /** Its words and those that follow it, from which `resetOf` reads the time. */
    notice: string;
    /** The agent says that it will go on by itself after the reset. */
    resumes: boolean;
  };
  /** In tmux's copy mode, where the state is `scrolled`: what the agent's live screen shows underneath. */
  live?: Pick<Reading, 'state' | 'rule' | 'question'>;
}

/** What one look showed of a pane. */
export interface Screen {
  /** When the look began: the screen is no older than this. */
  tick: Tick;
  /** Such as `80x24`. */
  size: string;
  reading: Reading;
  input: InputSettings;
}
