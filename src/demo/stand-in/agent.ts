import { BEHAVIOURS, type Kind } from './behaviours.ts';

/** Only Grok draws a filter box; the others show it as scrolled. */
export type View = 'live' | 'scrolled' | 'filter';

/** The ways to misbehave that the demo shows, all off by default. The tests add theirs in test/stand-in. */
export interface DemoFaults {
  /** Ignores this many Enters, counting down. */
  swallowEnters?: number;
  /** Ignores this many Enters after every paste. */
  swallowAfterPaste?: number;
  /** A queued message shows only in the box, until it is taken. Each Enter queues it again. */
  keepQueuedText?: boolean;
  /** Every turn ends with this error from the model, in place of a reply. */
  failTurns?: string | null;
}

export interface AgentOptions {
  /** Shown under the banner. */
  about?: string;
  /** What it answers, streamed a line at a time. */
  reply?: string;
  /** The time from one line of a reply to the next. */
  lineMs?: number;
  faults?: DemoFaults;
}

export interface Entry {
  /** All but `user` and `agent` are its own notices of how a turn ended. Only Claude draws the last three. */
  by: 'user' | 'agent' | 'error' | 'interrupt' | 'limit' | 'notice' | 'duration';
  text: string;
}

export type Effect = 'allow' | 'always' | 'deny';

/** Asks whether a shell command may run. The demo opens only Codex's, and test/stand-in has the others. */
export interface Dialog {
  command: string;
  options: { label: string; effect: Effect }[];
  draw(agent: StandInAgent, width: number): string[];
}

/** A message has reached the agent's model once it is `submitted` or `taken`. */
export type AgentEvent =
  | 'submitted'
  | 'queued'
  | 'taken'
  | 'enter-swallowed'
  | `turn-${'ended' | 'cut' | 'failed'}`
  | 'dialog-answered'
  | `chose-${Effect}`
  | `${'shell' | 'slash'}-command`
  | 'line-continued'
  | 'mention-completed'
  | 'filtered'
  | 'cleared'
  | 'went-on'
  | 'exited';

const TRANSCRIPT_ENTRIES = 200;

/** A stand-in's state and its turns, with no terminal and no clock. The tests' stand-in is a subclass. */
export class StandInAgent {
  readonly kind: Kind;
  readonly about: string;
  readonly lineMs: number;
  reply: string;
  faults: DemoFaults;
  /** Runs of text. A folded paste shows its marker instead. */
  box: { text: string; marker?: string }[] = [];
  transcript: Entry[] = [];
  /** `lines` are those of the reply that are still to come. A held turn runs until `finishTurn`. */
  turn: { lines: string[]; held: boolean; hasSpoken?: boolean } | null = null;
  /** The time of day at which it goes on after a usage limit. */
  waitsUntil: string | null = null;
  /** How many it runs in the background. */
  shells = 0;
  queue: string[] = [];
  dialog: Dialog | null = null;
  /** The index of its highlighted option. */
  selected = 0;
  view: View = 'live';
  filter = '';
  exited = false;
  #folds = 0;

  constructor(kind: Kind, options: AgentOptions) {
    this.kind = kind;
    this.about = options.about ?? '';
    this.lineMs = options.lineMs ?? 30;
    this.reply = options.reply ?? 'Noted.\nA stand-in does no work.';
    this.faults = { ...options.faults };
  }

  get boxText(): string {
    return this.box.map(({ text }) => text).join('');
  }

  get shownText(): string {
    return this.box.map(({ text, marker }) => marker ?? text).join('');
  }

  /** Whether a file picker is open on a trailing `@name`. */
  get isMentioning(): boolean {
    return /(?:^|\s)@\S*$/.test(this.shownText);
  }

  get isStreaming(): boolean {
    return this.turn !== null && !this.turn.held && this.dialog === null;
  }

  /** Whether a message that is sent now stays in the box. */
  get keepsText(): boolean {
    return this.turn !== null && this.faults.keepQueuedText === true;
  }

  /** For the footer, which stays on screen after the banner has scrolled away. */
  get label(): string {
    return 'stand-in';
  }

  get spinnerStep(): number {
    return this.turn?.lines.length ?? 0;
  }

  /** Told of all that happens. The demo keeps no log. */
  record(_event: AgentEvent, _text?: string): void {}

  say(by: Entry['by'], text: string): void {
    this.transcript = [...this.transcript.slice(-TRANSCRIPT_ENTRIES), { by, text }];
  }

  paste(text: string): void {
    if (!text) return;
    const size = { chars: [...text].length, lines: text.split('\n').length, nth: this.#folds + 1 };
    const marker = BEHAVIOURS[this.kind].fold(size) ?? undefined;
    this.box.push({ text, marker });
    if (marker) this.#folds += 1;
    if (this.faults.swallowAfterPaste) this.faults.swallowEnters = this.faults.swallowAfterPaste;
  }

  /** Sends the box's text to the model or, during a turn, to the queue. */
  send(): void {
    const text = this.boxText;
    if (!this.keepsText) this.box = [];
    if (this.turn) {
      this.queue.push(text);
      this.record('queued', text);
    } else {
      this.accept('submitted', text);
    }
  }

  takeQueued(): void {
    const text = this.queue.shift();
    if (text === undefined) return;
    if (this.faults.keepQueuedText && this.boxText === text) this.box = [];
    this.accept('taken', text);
  }

  protected accept(event: 'submitted' | 'taken', text: string): void {
    this.startTurn();
    this.record(event, text);
    this.echo(text);
  }

  protected echo(text: string): void {
    this.say('user', text);
  }

  protected startTurn(held = false, reply = this.reply): void {
    this.turn = { lines: reply ? reply.split('\n') : [], held };
  }

  holdTurn(): void {
    if (this.turn) this.turn.held = true;
    else this.startTurn(true);
  }

  streamLine(): void {
    if (!this.turn) return;
    if (this.faults.failTurns) {
      this.failTurn(this.faults.failTurns);
      return;
    }
    const [line, last] = [this.turn.lines.shift(), this.transcript.at(-1)];
    if (line === undefined) {
      this.closeTurn();
    } else if (!this.turn.hasSpoken || last?.by !== 'agent') {
      this.turn.hasSpoken = true;
      this.say('agent', line);
    } else {
      last.text += `\n${line}`;
    }
  }

  /** The reply has no more lines. */
  protected closeTurn(): void {
    this.endTurn('turn-ended');
    this.takeQueued();
  }

  runCommand(text: string): void {
    this.record(text.startsWith('!') ? 'shell-command' : 'slash-command', text);
    this.say('user', text);
    this.say('agent', 'A real agent would have run that. A stand-in runs nothing.');
  }

  /** Streams the rest of the reply at once. */
  finishTurn(): void {
    const { turn } = this;
    while (turn && this.turn === turn) this.streamLine();
  }

  failTurn(error: string): void {
    if (this.turn)
      this.#abortTurn('turn-failed', {
        by: 'error',
        text: this.kind === 'claude' ? `API Error: ${error}` : error,
      });
  }

  /** A person stops the turn. */
  interruptTurn(): void {
    this.waitsUntil = null;
    if (this.turn) this.#abortTurn('turn-cut', { by: 'interrupt', text: '' });
    else this.takeQueued();
  }

  #abortTurn(event: 'turn-cut' | 'turn-failed', notice: Entry): void {
    this.endTurn(event);
    this.dialog = null;
    this.say(notice.by, notice.text);
    this.takeQueued();
  }

  endTurn(event: 'turn-ended' | 'turn-cut' | 'turn-failed'): void {
    if (this.turn) this.record(event);
    this.turn = null;
  }

  openDialog(dialog: Dialog): void {
    if (!this.turn) this.startTurn();
    this.dialog = dialog;
    this.selected = 0;
  }

  answerDialog(effect: Effect): void {
    this.record(`chose-${effect}`, this.dialog?.command);
    this.dialog = null;
    this.selected = 0;
    if (effect === 'deny') this.interruptTurn();
  }

  exit(): void {
    this.exited = true;
    this.record('exited');
  }
}
