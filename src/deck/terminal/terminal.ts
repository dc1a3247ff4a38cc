import { constants } from 'node:os';
import { Refusal } from '../../errors.ts';
import type { Point, Size } from '../geometry.ts';
import { adapt } from './appearance.ts';
import { Decoder } from './decoder.ts';
import type { Input } from './input.ts';
import { KEY_MODES, SCREEN_MODES } from './modes.ts';
import { BLANK, type Picture, repaint } from './painter.ts';

const PAUSE_MS = 30;
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const USUAL_SIZE: Size = { width: 80, height: 24 };

export interface TerminalListener {
  /** The inputs that arrived together. */
  onInput(inputs: Input[]): void;
  onResize(size: Size): void;
  /** A signal asked the deck to end, or the terminal has gone. */
  onEnd(): void;
}

/** The operator's terminal: the only code that reads its keys, sets its modes or draws on it. */
export class Terminal {
  #wanted: Picture = BLANK;
  /** null while the terminal is not ours to draw on. */
  #shown: Picture | null = null;
  #lent = false;
  #plainKeys = false;
  #unsubscribes: (() => void)[] = [];

  constructor() {
    if (!process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === 'dumb') {
      throw new Refusal(
        'no-terminal',
        'The deck needs a terminal. To list agents without one, use `readback ls`.',
      );
    }
  }

  get size(): Size {
    const { columns, rows } = process.stdout;
    return columns && rows ? { width: columns, height: rows } : USUAL_SIZE;
  }

  open({ onInput, onResize, onEnd }: TerminalListener): void {
    const decoder = new Decoder();
    let isQuiet = true;
    const pause = setTimeout(() => {
      isQuiet = true;
      // After a slow frame the timer runs ahead of input that was waiting all along, and that was no pause.
      setImmediate(() => isQuiet && onInput(decoder.flush()));
    }, PAUSE_MS).unref();
    process.stdin.setEncoding('utf8');
    this.#listen(process.stdin, 'data', (chunk: string) => {
      isQuiet = false;
      onInput(decoder.feed(chunk));
      pause.refresh();
    });
    this.#listen(process.stdin, 'end', onEnd);
    // These stay: a terminal that has hung up fails the very writes that restore it.
    for (const stream of [process.stdin, process.stdout]) stream.on('error', onEnd);

    this.#listen(process.stdout, 'resize', () => {
      // What a terminal keeps through a resize is its own affair, so every row is drawn again.
      this.#shown &&= BLANK;
      onResize(this.size);
      setImmediate(() => this.#paint());
    });
    for (const signal of ENDING_SIGNALS) {
      this.#listen(process, signal, () => {
        // That Ctrl-C was meant for the program that has the terminal.
        if (this.#lent && signal === 'SIGINT') return;
        process.exitCode = 128 + constants.signals[signal];
        onEnd();
      });
    }
    // After a crash this runs before Node prints the error, which so lands on the normal screen.
    this.#listen(process, 'exit', () => this.#leave());
    this.#enter();
  }

  close(): void {
    for (const unsubscribe of this.#unsubscribes.splice(0)) unsubscribe();
    this.#leave();
  }

  draw(frame: string): void {
    const rows = adapt(frame, process.env).split('\n');
    this.#wanted = { ...this.#wanted, rows };
    this.#paint();
  }

  placeCursor(cursor: Point | null): void {
    this.#wanted = { ...this.#wanted, cursor };
    // By then the text that moved the cursor has been drawn, and the cursor with it.
    setImmediate(() => this.#paint());
  }

  /** Plain keys are the bytes that any program understands, which is what an agent must be passed. */
  usePlainKeys(plain: boolean): void {
    if (this.#shown && plain !== this.#plainKeys) process.stdout.write(plain ? KEY_MODES.off : KEY_MODES.on);
    this.#plainKeys = plain;
  }

  /** Stops the whole job, as Ctrl-Z does outside raw mode, and returns when the shell resumes it. */
  suspend(): void {
    this.#leave();
    process.kill(0, 'SIGTSTP');
    this.#reclaim();
  }

  /** Leaves the terminal to another program until `work` ends. */
  async lend<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#lent) throw new Error('Another program has the terminal.');
    this.#lent = true;
    this.#leave();
    try {
      return await work();
    } finally {
      this.#lent = false;
      if (this.#unsubscribes.length > 0) this.#reclaim();
    }
  }

  /** Asks the terminal to set its clipboard, with OSC 52, which also works over SSH. */
  copy(text: string): void {
    process.stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  }

  ring(): void {
    process.stdout.write('\x07');
  }

  #reclaim(): void {
    this.#enter();
    // The size may have changed meanwhile, and only the program in front was told.
    process.kill(process.pid, 'SIGWINCH');
  }

  #enter(): void {
    process.stdin.setRawMode(true).resume();
    process.stdout.write(SCREEN_MODES.on + (this.#plainKeys ? '' : KEY_MODES.on));
    this.#shown = BLANK;
    this.#paint();
  }

  #leave(): void {
    if (!this.#shown) return;
    this.#shown = null;
    process.stdout.write((this.#plainKeys ? '' : KEY_MODES.off) + SCREEN_MODES.off);
    process.stdin.setRawMode(false).pause();
  }

  #paint(): void {
    if (!this.#shown) return;
    const picture = { ...this.#wanted, rows: this.#wanted.rows.slice(0, this.size.height) };
    const update = repaint(this.#shown, picture);
    this.#shown = picture;
    if (update) process.stdout.write(update);
  }

  #listen(emitter: NodeJS.EventEmitter, event: string, listener: (chunk: string) => void): void {
    emitter.on(event, listener);
    this.#unsubscribes.push(() => emitter.off(event, listener));
  }
}
