export interface RealAgent {
  /** readback's name for it. */
  kind: string;
  /** Its name in the rig, where two major versions share a kind. */
  alias?: string;
  package: string;
  version: string;
  /** The least major version of Node that it runs on, where that is above readback's own. */
  node?: number;
  /** The package and version of what runs it, where that is not Node. */
  runtime?: Record<string, string>;
  /** Variables that keep its install script inside `folder`. */
  installEnv?: (folder: string) => Record<string, string>;
  /** Its install script starts it, and so must not have the user's home. */
  runsAtInstall?: boolean;
  command: string[];
  /** How long it may take to start on a loaded machine, where two minutes may not do. */
  startMs?: number;
  /** It draws its first echo only once it has finished loading, which can outlast a send. So a person prompts first. */
  slowFirstTurn?: boolean;
  /** It can leave a stale character on screen after a joined emoji, so that the echo is not recognised. */
  garblesJoinedEmoji?: boolean;
  /** On a busy machine it can write its transcript many seconds after it has called the model. */
  recordsLate?: boolean;
  /** It stands still while it loads grammars for its first code block, on a busy machine for seconds. */
  freezesAtCode?: boolean;
  /** A service runs its turns, and finishes one whose pane has closed. */
  outlivesPane?: boolean;
  /** Its config files, by their path under its home. An object is written as JSON or TOML, by the name. */
  files: (site: Site) => Record<string, object>;
  env: (site: Site) => Record<string, string>;
  /** Moves its daemon off a fixed port, where two runs, or a run and the user's own agent, would meet. */
  portVariable?: string;
  /** Its tool for running a command, which opens a permission dialog where it has one. */
  shellTool: { name: string; input: (command: string) => object };
  signs: {
    /** It is ready for a first message. */
    ready: RegExp;
    /** It asks permission. Null where it never does. */
    dialog: RegExp | null;
    /** PageUp has scrolled it: `unmarked` where no words say so, and null where no lasting sign does. */
    scrolled: RegExp | 'unmarked' | null;
  };
  /** Its scrollbar goes 1.5 s after a scroll, and nothing then tells that the view is scrolled. */
  hidesScrollbar?: boolean;
  /** In a pane of eight rows it draws no conversation, so a text that it takes there stays `unconfirmed`. */
  hidesEchoWhenTiny?: boolean;
  /** An Enter adds a line until a timer after the paste has run, which is late on a busy machine. */
  addsLineOnEarlyEnter?: boolean;
  /** The key that refuses a permission dialog, where that is not Escape. */
  refuseKey?: string;
  /** What it shows when a refusal then waits for a reason and Enter. */
  asksWhy?: RegExp;
  /** It tells the model of a refused tool, and so the turn goes on to an answer. */
  answersRefusal?: boolean;
  /** After more refused tools than this in a row, it stops to ask how to go on. */
  mostRefusals?: number;
  /** The keys that cut a turn, where that is not one Escape. */
  interruptKeys?: string[];
  /** What it must show after the first of those keys, or it misses the second. */
  interruptSign?: RegExp;
  /** The command that starts a new conversation, where that is not `/new`. */
  newConversation?: string;
  /** What a person types to open a search or filter box, and what it then shows. Null: it has none. */
  search: {
    typed: string;
    sign: RegExp;
    /** Gives the keyboard back to the box, where Escape closes the search and does not. */
    backKey?: string;
    /** No key gives the keyboard back to the box. */
    keepsKeyboard?: boolean;
  } | null;
  /** Marks a side request that offers the model tools and quotes the message, and so looks like a copy. */
  aside?: RegExp;
}

export interface Site {
  /** The mock model's address. */
  url: string;
  cwd: string;
  home: string;
  /** A free port for its daemon. */
  port?: number;
}

export const nameOf = ({ kind, alias = kind }: RealAgent) => alias;

export const CTRL_P = '\x10';
export const CTRL_R = '\x12';
export const described = (command: string) => ({ command, description: 'Write a marker file' });
