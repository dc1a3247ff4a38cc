import type { DialogShape } from './dialogs/shape.ts';
import type { InputSettings } from './input.ts';
import type { State } from './reading.ts';
import type { TranscriptFormat } from './transcripts/format.ts';

/** All that readback knows about one agent CLI. The engine that reads it holds no agent's name. */
export interface Profile {
  kind: string;
  label: string;
  /** The version that the profile was checked against. */
  version: string;
  process: ProcessShape;
  input: InputSettings;
  /** Where the agent logs its conversation, if it does. A record there proves a delivery, as an echo does. */
  transcript?: TranscriptFormat;
  /** Matches a row from its start to where a sidebar begins. Every row is cut at the lowest match's width. */
  pageEdge?: RegExp;
  /** The side on which it can open a panel, behind a divider as tall as the screen. `aboveRight` ends at the box. */
  panel?: 'left' | 'right' | 'aboveRight';
  /** The terminal's cursor shows in its box whenever the box has the keys. */
  cursorShowsFocus?: boolean;
  /** For an agent that does not repair a screen that has scrolled under it. */
  shift?: ShiftShape;
  /** The forms that its input box takes. The lowest on the screen wins. */
  boxes: BoxShape[];
  placeholder: PlaceholderShape;
  /** The agent's own first row below the box. Above it is the user's status line, which is never read. */
  footerTop?: RegExp;
  /** What can stand between the conversation and the box. Where two fit, the first wins. */
  widgets: Widget[];
  history: HistoryShape;
  /** The top row of a dialog, or each of its rows. The conversation is what lies above. */
  dialogTop?: RegExp;
  /** Without it, a dialog blocks the agent all the same, but `choose` cannot answer it. */
  dialog?: DialogShape;
  /** Shows that the queue key would do something else for now, so that a message must wait for the turn's end. */
  cannotQueue?: RowPattern;
  rules: Rule[];
  /** How the conversation shows a turn that ended with no answer. It counts where the transcript does not tell. */
  endings?: Ending[];
  /** Matches a row that shows while subagents work in the background. */
  subagents?: RegExp;
}

export interface ProcessShape {
  /** File names of the program or script, without an extension. */
  names: string[];
  /** Paths that are the agent although the file has another name. */
  paths?: RegExp;
  /** A name too common to trust unless the rest of the command line matches `proof`. */
  alias?: { name: string; proof: RegExp };
  /** A process of the same program that runs the tools and MCP servers of several agents. */
  daemon?: {
    /** Matches its command line. */
    command: RegExp;
    /** Matches a `NAME=value` that its tools have, and those of an agent with no daemon lack. */
    environment: RegExp;
    /** The variable that tells a tool which conversation runs it. */
    sessionVariable: string;
  };
}

export interface BoxShape {
  /** Without edges, the box is the last prompt row and the rows that continue it. */
  edges?: Edges;
  /** The first row, up to where its text starts. A group `shell` means shell mode, and starts the draft. */
  prompt: RegExp;
  /** Each further row, up to where its text starts. */
  gutter: RegExp;
  /** What follows a row's text: a border, a scrollbar, a hint. */
  margin?: RegExp;
  /** The text lies between the first and the last row like this. What follows the last is a caption. */
  padding?: RegExp;
  /** With no edges, the footer is indented as the text is. It is then the screen's last paragraph. */
  footerInGutter?: boolean;
  /** Some row above the box must match. Gemini draws an echo like its box, but never under its status rule. */
  under?: RegExp;
  /** The agent's own cursor, a reversed cell, must be in the box. An echo has none. */
  drawsCursor?: boolean;
  /** The row just above the box must match. */
  after?: RegExp;
  /** The first row with text below the box must match. */
  before?: RegExp;
  /** A row like this below the box shows that it is a quote or a leftover. */
  notBelow?: RegExp;
  /** Shows, on an edge or a row, that part of the draft is out of view. */
  overflow?: RegExp;
  /** The same, for a mark that a person could also type. It counts only in the box's last column. */
  scrollMark?: RegExp;
  /** How many rows of text it shows before it scrolls, where nothing else says so. */
  maxRows?: number;
  /** The same, as a share of the screen's height. */
  maxShare?: number;
  /** How the conversation differs in the layout that has this box. */
  history?: Partial<HistoryShape>;
}

/** What it goes on drawing in the right place, around a box between two rules. */
export interface ShiftShape {
  prompt: string;
  /** Its own row below the box. */
  footer: RegExp;
  /** Shows in that row only while nothing is typed. */
  emptyHint: RegExp;
}

export interface Edges {
  /** Without it, the box reaches up as far as its gutter does. */
  top?: RegExp;
  bottom: RegExp;
  /** With no gutter, only its width tells the top edge from a rule in the draft. */
  sameWidth?: boolean;
}

/** How to tell a placeholder or suggestion, such as "Ask anything", from text that someone typed. */
export interface PlaceholderShape {
  /** Styles that typed text never has. */
  styles: ('dim' | 'italic' | 'grey')[];
  /** A hint below the box that has the placeholder's colour, whatever the theme. */
  colourOf?: RegExp;
  /** The words of its placeholders, for screens without colours. */
  words?: RegExp;
  /** Its form in every language, indent included. It counts only where the screen has no `colourOf` hint. */
  outline?: RegExp;
  /** Shows only while nothing is typed, so that without colours a suggestion is not read as a draft. */
  emptyHint?: RowPattern;
}

/** A run of rows above the box that is no part of the conversation: a spinner, a queue, a menu, a hint. */
export interface Widget {
  /** Names the rule, where the widget gives a state. */
  name: string;
  head: RegExp;
  /** Each row after the first. */
  body?: RegExp;
  state?: State;
  /** No blank row lies between it and the box. */
  touchesBox?: boolean;
  /** No blank row lies between it and the widget below it. */
  touchesNext?: boolean;
  /** Its first row has a colour or is dim. The same row in plain text is part of a reply. */
  styled?: boolean;
  /** It lists attachments, which the next message would take along. They count as a draft. Matches their list. */
  attachments?: RegExp;
  /** It shows only while the box's text, typed or not, matches. */
  onlyWith?: RegExp;
  /** It shows only while a rule, or a widget below it, says that a turn is running. */
  duringTurn?: boolean;
  /** It is drawn over the conversation, which then cannot be read. */
  hidesHistory?: boolean;
  /** It lists waiting messages. Each starts at a row that matches `item`; `trim` is cut from every row. */
  queue?: { item: RegExp; trim?: RegExp };
}

export interface NoticeShape {
  /** Its first row as drawn. */
  mark: RegExp;
  /** A reply has the same mark, but dim. */
  notDim?: boolean;
  /** Nothing lies between it and an echo. */
  afterEcho?: boolean;
  /** Its cause stands above it, drawn like an echo. The two are one entry. */
  causeAbove?: boolean;
  /** Other notices that may lie between all the same. */
  between?: RegExp;
  /** It ends the conversation, and no turn runs. Elsewhere it is only a warning. */
  last?: boolean;
}

export interface HistoryShape {
  /** The mark of an echo. null for an agent with none: any paragraph may then be one. */
  user: RegExp | null;
  /** The rows just above an echo, for an agent whose mark does not show where one starts. */
  lead?: RegExp[];
  /** Echoes have a background colour in some themes. On a screen with such a row, a row without it is no echo. */
  shaded?: boolean;
  /** The marks of replies, tools and notices. */
  other?: RegExp;
  /** How it draws its `failures`. The same words in any other form, such as a reply, are not one. */
  notices?: NoticeShape[];
  gutter: RegExp;
  /** Scrollbars and borders. */
  margin?: RegExp;
  /** A scrollbar's thumb, in the last column. Above the last row, it shows that the view is scrolled. */
  thumb?: RegExp;
  /** The clock on each message's first row, for an agent that indents echoes and replies alike. */
  clock?: RegExp;
  /** Rows that match, among the first few of the screen, are pinned there. */
  header?: { rows: number; match: RegExp };
  /** The whole screen is indented as far as the box is. Patterns are written without that indent. */
  inset?: boolean;
  waiting?: WaitingShape;
  failures?: Failure[];
}

/** How the conversation says that no turn came of a prompt. */
export interface Failure {
  /** A hook `refused` the prompt, or it `failed`, as when the compaction before it did. */
  kind: 'refused' | 'failed';
  /** Matches the first row of that entry, without its mark. */
  match: RegExp;
}

/** A notice that counts only as the last thing that a turn drew, once the agent is at rest. */
export interface Ending {
  /**
   * `working`: it waits for subagents. `none`: a row that may follow any ending and is no part of an answer, such as
   * "Worked for 3s".
   */
  outcome: 'failed' | 'interrupted' | 'unknown' | 'working' | 'none';
  /**
   * Matches the first row of the entry as it is drawn, with its mark and without its indent. The mark tells it from
   * a reply that quotes it.
   */
  match: RegExp;
  /** Its mark must stand where an entry's does. Qwen's dash for a refused tool is also a bullet in a reply. */
  opensEntry?: boolean;
  /** A reply can look the same but for its colour, so the row's last word must have one, or be dim. */
  styled?: boolean;
}

/** For an agent that draws waiting messages like echoes. */
interface WaitingShape {
  /** The row below a waiting message. */
  tag: RegExp;
  /** The same in a layout that puts it after the message's own words. */
  suffix?: RegExp;
  /** Cut from every row. */
  trim?: RegExp;
  /** The tag can be missing, as when a dialog hides it. The last echoes may then be waiting messages. */
  unreliable?: boolean;
  /** An untagged echo that follows a row like this began the turn, so it does not wait. */
  turnEnd?: RegExp;
}

/**
 * - `footer`: below the box. `box`: the box and its edges. `placeholder`: the box's placeholder or suggestion.
 * - `edge`: the box's top row. `prompt`: what stands before its text. `mutedPrompt`: that, if dim or grey.
 * - `overlay`: every row above the box, unless the terminal's cursor shows that the box has the keys.
 * - `unfocused`: every row, if the terminal's cursor, shown or not, is known to be outside the box.
 * - `highlight`: each run of text below the box that is reversed or has a background colour.
 * - `aboveBox`: the two rows above the box. `latest`: the conversation's last paragraph, once no turn runs.
 * - `belowBox`: the first row below the box. `topRow`: the first row of the screen.
 * - `plainFooter`: the footer, with `▒` for each run of text in another colour than its first ` · `.
 * - `tail`: the last rows of a screen with no box. `title`: the pane's title. `screen`: every row.
 */
export type Region =
  | 'footer'
  | 'plainFooter'
  | 'belowBox'
  | 'topRow'
  | 'box'
  | 'edge'
  | 'prompt'
  | 'mutedPrompt'
  | 'placeholder'
  | 'overlay'
  | 'unfocused'
  | 'highlight'
  | 'aboveBox'
  | 'latest'
  | 'tail'
  | 'title'
  | 'screen';

/** Holds when `match` fits one trimmed row of a region, or its rows joined by spaces, as wrapped text is. */
export interface RowPattern {
  in: Region[];
  match: RegExp;
  /** Rows to pass over, such as a status line that shows the user's own words. */
  skip?: RegExp;
  /** Rows keep their indent, which tells the agent's own row from a reply that quotes it. */
  keepsIndent?: boolean;
}

/** Gives `state` when its pattern shows. `rule` is the name that `explain` prints. */
export interface Rule extends RowPattern {
  rule: string;
  state: State;
  unless?: RowPattern;
  /** What stops a send, where the screen asks nothing. */
  question?: string;
  /** It also shows that a message is waiting. */
  queued?: boolean;
}
