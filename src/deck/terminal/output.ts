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
