import { Writable } from 'node:stream';
import type { Point } from '../geometry.ts';
import { adapt } from './appearance.ts';

const BEGIN_UPDATE = '\x1b[?2026h';
const END_UPDATE = '\x1b[?2026l';
const HIDE_CURSOR = '\x1b[?25l';
const SHOW_CURSOR = '\x1b[?25h';
const HOME = '\x1b[H';
const ERASE_ROW = '\x1b[2K';
const NEXT_ROW = '\x1b[E';

/** A row as Ink writes it: any moves that lead to it, its text, perhaps an erase, and a newline. */
const INK_ROW = /^(.*\x1b\[1G)?(.*?)(?:\x1b\[K)?\n/gm;

/**
 * Ink expects room below and beside its output, and the deck leaves none. A newline after the bottom row would
 * scroll the screen, so it becomes a cursor move. An erase after a full row would take the right border with
 * it, so it goes before the row.
 */
function forFullScreen(update: string): string {
  return update.replace(INK_ROW, `$1${ERASE_ROW}$2${NEXT_ROW}`);
}

function cursorAt(point: Point | null): string {
  return point ? `\x1b[${point.y + 1};${point.x + 1}H${SHOW_CURSOR}` : '';
}

/**
 * The stdout that Ink draws on. It passes each of Ink's updates to the terminal as one synchronized write.
 * It has `columns` and no `rows`: Ink clears the terminal before every frame that it knows to be as tall.
 */
export class InkOutput extends Writable {
  readonly columns: number;
  readonly #terminal: NodeJS.WritableStream;
  #cursor: Point | null;

  constructor(terminal: NodeJS.WritableStream, columns: number, cursor: Point | null) {
    super({ decodeStrings: false });
    this.#terminal = terminal;
    this.columns = columns;
    this.#cursor = cursor;
  }

  override _write(update: string, _encoding: BufferEncoding, done: () => void): void {
    if (update) this.#send(HOME + forFullScreen(adapt(update, process.env)));
    done();
  }

  /** Not Ink's `useCursor`, which hides the cursor in any frame where only another panel has rendered. */
  placeCursor(cursor: Point | null): void {
    if (cursorAt(cursor) === cursorAt(this.#cursor)) return;
    this.#cursor = cursor;
    // By then Ink has drawn the text that moved the cursor.
    setImmediate(() => this.destroyed || this.#send(''));
  }

  #send(update: string): void {
    this.#terminal.write(BEGIN_UPDATE + HIDE_CURSOR + update + cursorAt(this.#cursor) + END_UPDATE);
  }
}

type TerminalMode = [on: string, off: string];

const SCREEN: TerminalMode[] = [
  ['\x1b[?1049h', '\x1b[?1049l'], // the alternate screen
  ['\x1b[?25l', '\x1b[?25h'], // no cursor
  ['\x1b[?7l', '\x1b[?7h'], // no wrapping, so that a row measured wrongly cannot scroll the screen
  ['\x1b[?2004h', '\x1b[?2004l'], // bracketed paste
  ['\x1b[?1006h', '\x1b[?1006l'], // mouse reports as text, at any column
  ['\x1b[?1000h', '\x1b[?1000l'], // clicks and the wheel
];

const EXTENDED_KEYS: TerminalMode[] = [
  ['\x1b[>4;1m', '\x1b[>4m'], // Shift-Enter, as xterm and tmux report it
  ['\x1b[>1u', '\x1b[<u'], // and as the kitty protocol does
];

/** What to write to set some modes, and to undo them. */
interface Switch {
  on: string;
  off: string;
}

function switchOf(modes: TerminalMode[]): Switch {
  return {
    on: modes.map(([on]) => on).join(''),
    off: modes.reduce((undo, [, off]) => off + undo, ''),
  };
}

export const SCREEN_MODES: Switch = switchOf(SCREEN);
export const KEY_MODES: Switch = switchOf(EXTENDED_KEYS);
