import type { Dialog, Effect } from '../../src/demo/stand-in/agent.ts';
import type { Kind } from '../../src/demo/stand-in/behaviours.ts';
import { type Keystroke, press, pressInBox } from '../../src/demo/stand-in/keys.ts';
import { type Later, ScriptedAgent } from '../../src/demo/stand-in/script.ts';
import { NO_FAULTS, rollFaults } from './chaos.ts';
import { DIALOGS } from './dialogs.ts';
import type { Command, Event, Faults, Options } from './protocol.ts';

const FLOOD = Array.from({ length: 300 }, (_, index) => `Line ${index + 1} of a long reply.`).join('\n');

/** Longer than a send takes to give up, so that the reset does not hide what it left behind. */
const RESET_AFTER_TICKS = 8;

const INTERRUPTIONS = {
  dialog: { do: 'open-dialog' },
  exit: { do: 'exit' },
  scroll: { do: 'view', view: 'scrolled' },
  busy: { do: 'hold-turn' },
  wipe: { do: 'wipe' },
} satisfies Record<string, Command>;

export interface Effects {
  log(event: Event): void;
  later: Later;
}

/** The demo's stand-in, with a log, the commands that steer it, and the faults that only tests use. */
export class FaultyAgent extends ScriptedAgent {
  declare faults: Faults;
  readonly #effects: Effects;
  /** The message that began the turn, while its echo lags. */
  #unechoed: string | null = null;
  /** Keys not yet acted on, while a paste lags. */
  #backlog: Keystroke[] | null = null;
  /** The dialogs that it opens next, each as soon as the one before is allowed. */
  #laterDialogs: Dialog[] = [];
  #ticks = 0;
  /** Null once the last random fault has been undone. */
  #ticksSincePaste: number | null = null;

  constructor(kind: Kind, options: Options, effects: Effects) {
    super(kind, options, effects.later);
    this.#effects = effects;
  }

  receive(keystroke: Keystroke): void {
    if (this.exited) return;
    if (keystroke.key === 'paste' && !this.#backlog) {
      this.#pickRandomFaults();
      const lag = this.faults.pasteLag;
      if (lag) this.#backlog = [];
      if (lag && lag !== 'held') this.later(lag, () => this.obey({ do: 'catch-up' }));
    }
    if (this.#backlog) this.#backlog.push(keystroke);
    else this.#press(keystroke);
  }

  obey(command: Command): void {
    if (this.exited) return;
    switch (command.do) {
      case 'hold-turn':
        if (command.prompt) this.say('user', command.prompt);
        this.holdTurn();
        break;
      case 'finish-turn':
        this.#showEcho();
        if (this.turn && command.answer !== undefined) {
          this.say('agent', command.answer);
          this.turn.lines = [];
        }
        this.finishTurn();
        break;
      case 'fail-turn':
        this.failTurn(command.error);
        break;
      case 'interrupt':
        this.interruptTurn();
        break;
      case 'set-reply':
        this.reply = command.text;
        break;
      case 'open-dialog':
        this.openDialog(DIALOGS[this.kind](command.command ?? 'rm -rf build'));
        this.#laterDialogs = (command.next ?? []).map(DIALOGS[this.kind]);
        break;
      case 'close-dialog':
        this.dialog = null;
        break;
      case 'view':
        this.view = command.view;
        break;
      case 'type':
        this.box.push({ text: command.text });
        break;
      case 'wipe':
        this.box = [];
        break;
      case 'say':
        this.say(command.by, command.text);
        break;
      case 'faults':
        Object.assign(this.faults, command.faults);
        break;
      case 'catch-up':
        this.#catchUp();
        break;
      case 'go-on':
        this.goOn();
        break;
      case 'exit':
        this.exit();
        break;
    }
  }

  get needsTicks(): boolean {
    return Boolean(this.faults.clock) || this.#ticksSincePaste !== null;
  }

  /** Once a second. After a random fault it closes the dialog, scrolls back and at last empties the box, so that a soak goes on. */
  tick(): void {
    this.#ticks += 1;
    if (this.#ticksSincePaste === null) return;
    this.#ticksSincePaste += 1;
    this.dialog = null;
    this.view = 'live';
    if (this.turn) this.turn.held = false;
    if (this.#ticksSincePaste < RESET_AFTER_TICKS) return;
    this.box = [];
    this.#ticksSincePaste = null;
  }

  override get isStreaming(): boolean {
    return super.isStreaming && this.#unechoed === null;
  }

  override get keepsText(): boolean {
    return super.keepsText || this.faults.keepSentText === true;
  }

  override get label(): string {
    return this.faults.clock ? `${super.label} ${this.#ticks}s` : super.label;
  }

  override get spinnerStep(): number {
    return super.spinnerStep + this.#ticks;
  }

  override record(event: Event['event'], text?: string): void {
    this.#effects.log({ event, text });
  }

  override paste(whole: string): void {
    const text = whole.slice(this.faults.losePasteStart ?? 0);
    this.faults.losePasteStart = 0;
    if (text !== whole) this.record('paste-cut', text);
    super.paste(text);
    const { swallowAfterFold } = this.faults;
    if (swallowAfterFold && text && this.box.at(-1)?.marker) this.faults.swallowEnters = swallowAfterFold;
  }

  protected override accept(event: 'submitted' | 'taken', text: string): void {
    const fault = event === 'taken' ? 'dropQueued' : 'dropSubmitted';
    if (this.faults[fault]) {
      this.faults[fault] -= 1;
      this.startTurn();
      this.record('dropped', text);
    } else {
      super.accept(event, text);
    }
  }

  protected override echo(text: string): void {
    this.#unechoed = text;
    const lag = this.faults.echoLag;
    if (!lag) this.#showEcho();
    else if (lag !== 'held') this.later(lag, () => this.obey({ do: 'catch-up' }));
  }

  protected override startTurn(held = this.faults.holdTurns): void {
    super.startTurn(held);
  }

  override endTurn(event: 'turn-ended' | 'turn-cut' | 'turn-failed'): void {
    this.#showEcho();
    super.endTurn(event);
  }

  override answerDialog(effect: Effect): void {
    super.answerDialog(effect);
    if (effect !== 'deny') this.dialog = this.#laterDialogs.shift() ?? null;
  }

  #press(keystroke: Keystroke): void {
    this.#route(keystroke);
    const interruption = this.faults.onNextPaste;
    if (keystroke.key !== 'paste' || !interruption) return;
    this.faults.onNextPaste = null;
    this.obey(
      typeof interruption === 'string'
        ? INTERRUPTIONS[interruption]
        : { do: 'type', text: interruption.type },
    );
  }

  /** Claude's box stays live under a dialog, and has the keys while it holds text. In Cursor's dialog, Tab answers. */
  #route(keystroke: Keystroke): void {
    const isAsking = this.dialog !== null && this.view !== 'filter' && !this.exited;
    if (isAsking && this.kind === 'claude' && (keystroke.key === 'paste' || this.box.length > 0)) {
      pressInBox(this, keystroke);
    } else if (isAsking && this.kind === 'cursor' && keystroke.key === 'tab') {
      this.record('dialog-answered', 'tab');
      this.answerDialog('always');
    } else {
      press(this, keystroke);
    }
  }

  #showEcho(): void {
    if (this.#unechoed === null) return;
    super.echo(this.#unechoed);
    this.#unechoed = null;
    if (this.faults.floodReply) this.say('agent', FLOOD);
  }

  #catchUp(): void {
    this.#showEcho();
    const backlog = this.#backlog ?? [];
    this.#backlog = null;
    for (const keystroke of backlog) this.#press(keystroke);
  }

  #pickRandomFaults(): void {
    const { chaos } = this.faults;
    if (!chaos) return;
    const { faults, seed } = rollFaults(chaos);
    Object.assign(this.faults, NO_FAULTS, faults, { chaos: { ...chaos, seed } });
    if (faults) this.record('fault', JSON.stringify(faults));
    this.#ticksSincePaste = 0;
  }
}
