// The published types. This file imports nothing, so that the declarations stand alone. The compiler checks
// the API's own objects against it wherever a function returns one.

/** Where the agents and the ledger are. By default, wherever the `readback` command would look. */
export interface Options {
  /** The tmux server's socket name, as in `tmux -L`. */
  socketName?: string | undefined;
  /** The tmux server's socket path, as in `tmux -S`. It wins over `socketName`. */
  socketPath?: string | undefined;
  /** The state folder, as in `$READBACK_HOME`. */
  home?: string | undefined;
}

export interface WatchOptions extends Options {
  /** Ends the iteration, without an error. */
  signal?: AbortSignal | undefined;
}

export interface ReceiptOptions extends Options {
  /** Go on watching until it is delivered, for this long at most. */
  waitMs?: number | undefined;
}

export interface SendOptions extends ReceiptOptions {
  /** The sender's name. By default the agent that runs this process, else the user. */
  from?: string | undefined;
  /** What to do with a busy agent. By default, whichever is safe for its kind. */
  ifBusy?: 'queue' | 'inbox' | undefined;
  /** Makes the send safe to run again: one message for each key and recipient. */
  idempotencyKey?: string | undefined;
  /** Raises an alarm if it is still undelivered then. A number is milliseconds since the epoch. */
  deadline?: Date | number | undefined;
  /** Leaves the text in the inbox, for the recipient to read. Only a pointer to it is typed. */
  noType?: boolean | undefined;
  /** Keeps it in the inbox until then. */
  at?: Date | number | undefined;
  /** Keeps it in the inbox until the messages with these ids are answered. Any other end of one holds it. */
  after?: string[] | undefined;
  /** Raises an alarm unless it is answered by then. */
  due?: Date | number | undefined;
}

export interface AskOptions extends Omit<SendOptions, 'waitMs'> {
  /** Stop waiting for the answers after this long. By default there is no limit. */
  timeoutMs?: number | undefined;
  /** Ends the wait as a timeout would. It withdraws nothing. */
  signal?: AbortSignal | undefined;
}

export interface ReplyOptions extends Options {
  /** Go on watching until its turn has ended, for this long at most. */
  waitMs?: number | undefined;
  /** Ends that wait early, without an error. */
  signal?: AbortSignal | undefined;
}

export interface ReportOptions extends Options {
  /** By default 18 hours ago. A number is milliseconds since the epoch. */
  since?: Date | number | undefined;
}

/** What became of a turn. `answered` does not claim that the work is good. */
export type Outcome = 'working' | 'blocked' | 'answered' | 'failed' | 'interrupted' | 'unknown';

/** A coding agent in a tmux pane. Times are milliseconds since the epoch. */
export interface Agent {
  /** This very process in this pane. Unlike a pane id or a name, it is never reused. */
  key: string;
  name: string;
  /** The host from the config, which also starts its name. Null on this machine. */
  host?: string | null;
  /** Why its host cannot be seen. It is then `unknown`, and `since` is when the host last answered. */
  unreachable?: string | undefined;
  /** tmux's pane id, such as `%3`. */
  pane: string;
  /** Which program it is, such as `claude` or `codex`. */
  kind: string;
  state: 'idle' | 'busy' | 'draft' | 'scrolled' | 'blocked' | 'starting' | 'exited' | 'unknown';
  /** When it came into this state. */
  since: number;
  /** False where nobody watched and no transcript tells. It has then been in this state since `since` at least. */
  sinceKnown?: boolean;
  /** What became of its latest turn, whoever typed it. Null where it has had none, or that is not known. */
  lastTurn?: Outcome | null;
  /** Why that turn failed, or what its dialog asks. */
  lastTurnDetail?: string | null;
  /** When the turn came to that outcome. */
  lastTurnAt?: number | null;
  /** A turn has ended, and nobody has looked at the agent or its answer since. */
  unread?: boolean;
  /** The unsent text in its input box. */
  draft: string | null;
  /** The box has held the same text for ten seconds or more. */
  stuck: boolean;
  /** A message waits in its own queue. */
  queued: boolean;
  /** What its dialog asks, or what else blocks it. */
  question: string | null;
  /** What blocks it: `dialog`, `usage-limit`, or another rule's name, such as `menu` or `compacting`. */
  blockedBy?: string | null;
  /** Null unless it is blocked at a dialog that can be parsed. A person answers it with `readback choose`. */
  dialog?: {
    id: string;
    question: string;
    /** The command, file or plan that it asks about. */
    subject: string;
    subjectCut?: boolean;
    options: { number: number; label: string; effect: 'allow' | 'always' | 'deny' | 'other' }[];
  } | null;
  session: string;
  window: string;
  /** The window's number in `session`. An exited agent has none. */
  windowIndex?: number | undefined;
  cwd: string;
  /** The name of the git repository that holds `cwd`. Worktrees share it. */
  repository?: string | null;
  /** The branch that is checked out there, or the start of a detached commit's id. */
  branch?: string | null;
  /** It runs behind a wrapper, as `readback track` said. `pid` is then the wrapper's, and `cwd` is empty. */
  tracked?: boolean | undefined;
  /** The start of its latest prompt, whoever typed it, in one line. */
  task?: string | null;
  /** The start of the answer to that prompt, in one line. */
  answerPreview?: string | null;
  pid: number;
}

/** What is known of one message to one recipient. Times are milliseconds since the epoch. */
export interface Receipt {
  id: string;
  /** Shared by the receipts of one send to several agents. */
  batch: string;
  from: string;
  to: string;
  /** The recipient's host. Null on this machine. */
  host: string | null;
  /** Only `delivered` is success. Whatever the status, the message is recorded: do not send it again. */
  status: 'sending' | 'pending' | 'inbox' | 'unconfirmed' | 'delivered' | 'cancelled';
  /** A fixed word for why it is not delivered; null once it is. */
  reason: string | null;
  /** The same in prose, such as "mgr-web is scrolled up". */
  detail: string;
  /** Whether its text was pasted, and so may be in the recipient's box. */
  typed: boolean;
  /** What showed that it was delivered. */
  evidence: { kind: 'echo' | 'transcript' | 'read'; at: number; lines: string[] } | null;
  /** What became of the turn that it started, such as `failed`. Null until it is delivered. */
  outcome: Outcome | null;
  /** Why it failed, what its dialog asks, or why nothing is known. */
  outcomeDetail: string | null;
  /** When it came to that outcome. */
  outcomeAt: number | null;
  /** What the options of the same names asked for. */
  at: number | null;
  after: string[];
  due: number | null;
  /** Whether a courier will type it, or a pointer to it, once the recipient is idle. */
  courier: boolean;
  /** A shell command that prints the message. */
  readCommand: string;
  /** The start of the text, on one line. */
  preview: string;
  /** What was added to the text, or done in its place, to keep it text. */
  notes: string[];
  /** This send found the same message already recorded, and made no second one. */
  repeat: boolean;
  createdAt: number;
  updatedAt: number;
}

export interface Message extends Receipt {
  text: string;
}

export interface Reply extends Receipt {
  /** Null unless the outcome is `answered`. */
  answer: string | null;
  /** From the screen, it is wrapped as the pane wrapped it, and may have lost its start. */
  answerSource: 'transcript' | 'screen' | null;
  /** It was over 1 MiB, and this is its start. */
  answerCut: boolean;
}

export interface ReportEntry extends Receipt {
  /** Why it needs a person, the most pressing first. Empty where it needs nobody. */
  problems: (
    | 'failed'
    | 'blocked'
    | 'held'
    | 'overdue'
    | 'undelivered'
    | 'interrupted'
    | 'unknown'
    | 'missed-due'
  )[];
  /** What is wrong with it, or what it waits for. */
  note: string | null;
  /** The command to run next. Null where it needs nobody. */
  remedy: string | null;
  /** The start of the answer, on one line. */
  answerPreview: string | null;
}

/** The agents and their mail at one moment. Whatever did not change keeps its identity from one to the next. */
export interface Snapshot {
  agents: Agent[];
  /** Every undelivered receipt and the most recent others, from any sender, oldest first. */
  receipts: Receipt[];
  /** Why the agents cannot be seen just now, such as `no-server`. */
  trouble: { code: string; detail: string } | null;
  /** What went wrong with readback itself, until it is acknowledged: `on_alarm`, `desktop`, `ledger-replaced` or `profile:PATH`. */
  warnings: { kind: string; detail: string; at: number }[];
}

/** What every function throws. Its message names the cause and the remedy. */
export interface ReadbackError extends Error {
  /** A fixed word, such as `no-such-target`. */
  code: string;
}
