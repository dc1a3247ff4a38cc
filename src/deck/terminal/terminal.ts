import { constants } from 'node:os';
import type { Writable } from 'node:stream';
import { Refusal } from '../../system/errors.ts';
import { ENDING_SIGNALS } from '../../system/processes/processes.ts';
import type { Point, Size } from '../geometry.ts';
import { Decoder } from './decoder.ts';
import type { Input } from './input.ts';
import { KEY_MODES, SCREEN_MODES, turnOff, turnOn } from './modes.ts';
import { InkOutput } from './output.ts';

const PAUSE_MS = 30;
const USUAL_SIZE: Size = { width: 80, height: 24 };

export interface TerminalListener {
  /** The inputs that arrived together. */
  onInput(inputs: Input[]): void;
  /**
   * Starts Ink on a screen whose contents are unknown, and returns how to stop it. Ink writes only the rows that
   * differ from its last frame, so it starts afresh after a resize, a suspend or another program.
   */
  mount(stdout: NodeJS.WriteStream, size: Size): () => void;
  /** A signal asked the deck to end, or the terminal has gone. */
  onEnd(): void;
}

/** The operator's terminal: the only code that reads its keys, sets its modes or writes to it. */
export class Terminal {
  /** null before `open` and after `close`. */
  #mount: TerminalListener['mount'] | null = null;
  /** null while the shell or another program has the terminal. */
  #ink: { output: InkOutput; unmount(): void } | null = null;
  #modesSet = false;
  #cursor: Point | null = null;
  #handedOver = false;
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

  open({ onInput, mount, onEnd }: TerminalListener): void {
    this.#mount = mount;
    const decoder = new Decoder();
    let isQuiet = true;
    const pause = setTimeout(() => {
      isQuiet = true;
      // After a slow frame this timer fires before waiting input is read. Read that first, or an arrow's ESC
      // becomes Esc.
      setImmediate(() => isQuiet && onInput(decoder.flush()));
    }, PAUSE_MS).unref();
    process.stdin.setEncoding('utf8');
    this.#listen(process.stdin, 'data', (chunk: string) => {
      isQuiet = false;
      onInput(decoder.feed(chunk));
      pause.refresh();
    });
    this.#listen(process.stdin, 'end', onEnd);
    // Never removed: after a hang-up, the writes that restore the terminal fail too.
    for (const stream of [process.stdin, process.stdout]) stream.on('error', onEnd);

    this.#listen(process.stdout, 'resize', () => {
      if (!this.#modesSet) return;
      this.#stopInk();
      this.#startInk();
    });
    for (const signal of ENDING_SIGNALS) {
      this.#listen(process, signal, () => {
        // That Ctrl-C was meant for the program that has the terminal.
        if (this.#handedOver && signal === 'SIGINT') return;
        process.exitCode = 128 + constants.signals[signal];
        onEnd();
      });
    }
    // After a crash this runs before Node prints the error, which so lands on the normal screen.
    this.#listen(process, 'exit', () => this.#leave());
    this.#enter();
  }

  close(): void {
    this.#mount = null;
    for (const unsubscribe of this.#unsubscribes.splice(0)) unsubscribe();
    this.#leave();
  }

  placeCursor(cursor: Point | null): void {
    this.#cursor = cursor;
    this.#ink?.output.placeCursor(cursor);
  }

  /** No extended key reports while keys go to a pane: an agent expects Ctrl-C as 0x03, not as `CSI 99;5u`. */
  usePlainKeys(plain: boolean): void {
    if (this.#modesSet && plain !== this.#plainKeys)
      process.stdout.write(plain ? turnOff(KEY_MODES) : turnOn(KEY_MODES));
    this.#plainKeys = plain;
  }

  /** Stops the whole job, as Ctrl-Z does outside raw mode, and returns when the shell resumes it. */
  suspend(): void {
    this.#leave();
    process.kill(0, 'SIGTSTP');
    this.#reclaim();
  }

  /** Leaves the terminal to another program until `work` ends. */
  async handOver<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#handedOver) throw new Refusal('terminal-in-use', 'Another program has the terminal.');
    this.#handedOver = true;
    this.#leave();
    try {
      return await work();
    } finally {
      this.#handedOver = false;
      if (this.#mount) this.#reclaim();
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
    process.stdout.write(turnOn(SCREEN_MODES) + (this.#plainKeys ? '' : turnOn(KEY_MODES)));
    this.#modesSet = true;
    this.#startInk();
  }

  #leave(): void {
    if (!this.#modesSet) return;
    this.#modesSet = false;
    this.#stopInk();
    process.stdout.write((this.#plainKeys ? '' : turnOff(KEY_MODES)) + turnOff(SCREEN_MODES));
    process.stdin.setRawMode(false).pause();
  }

  #startInk(): void {
    if (!this.#mount) return;
    const output = new InkOutput(process.stdout, this.size.width, this.#cursor);
    const unmount = this.#mount(output as Writable as NodeJS.WriteStream, this.size);
    this.#ink = { output, unmount };
    // A new size may have moved the cursor during the mount.
    output.placeCursor(this.#cursor);
  }

  #stopInk(): void {
    // Closed first, or Ink would draw a last frame at the old size.
    this.#ink?.output.destroy();
    this.#ink?.unmount();
    this.#ink = null;
  }

  #listen(emitter: NodeJS.EventEmitter, event: string, listener: (chunk: string) => void): void {
    emitter.on(event, listener);
    this.#unsubscribes.push(() => emitter.off(event, listener));
  }
}
