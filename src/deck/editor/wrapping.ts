import { widthOf } from '../../system/ansi/width.ts';
import { type Point, type Size, scrollTo } from '../geometry.ts';
import { graphemeBefore } from '../text/graphemes.ts';
import { printable } from '../text/printable.ts';
import { fittingStart, wrapLine } from '../text/wrap.ts';
import { type Block, blockAfter, blockAt, blockBefore } from './blocks.ts';
import type { TextBuffer } from './buffer.ts';

interface Row {
  text: string;
  /** The offset of its first grapheme in the buffer. */
  start: number;
  /** Its line goes on in the next row. */
  continues: boolean;
}

interface RowsNearCursor {
  rows: Row[];
  cursor: Point;
}

const MAX_CACHED = 64;
/** By width and text. One key asks for the same rows several times over. */
const wrapped = new Map<string, string[]>();

function wrapOnce(line: string, width: number): string[] {
  const key = `${width} ${line}`;
  const pieces = wrapped.get(key) ?? wrapLine(line, width);
  if (wrapped.size >= MAX_CACHED) wrapped.clear();
  wrapped.set(key, pieces);
  return pieces;
}

function rowsOf(buffer: TextBuffer, block: Block, width: number): Row[] {
  let end = block.start;
  return wrapOnce(buffer.text.slice(block.start, block.end), width).map((text) => {
    end += text.length;
    return { text, start: end - text.length, continues: end < block.end || block.continues };
  });
}

/** Wraps only enough for `reach` rows on each side of the cursor, so that a key costs the same in any text. */
function rowsNearCursor(buffer: TextBuffer, width: number, reach: number): RowsNearCursor {
  const { text, cursor } = buffer;
  const here = blockAt(text, cursor);
  const rows = rowsOf(buffer, here, width);
  const cursorRow = (): number => rows.findLastIndex((row) => row.start <= cursor);
  for (let block = blockBefore(text, here); block && cursorRow() < reach; block = blockBefore(text, block))
    rows.unshift(...rowsOf(buffer, block, width));
  const y = cursorRow();
  for (let block = blockAfter(text, here); block && rows.length <= y + reach; block = blockAfter(text, block))
    rows.push(...rowsOf(buffer, block, width));
  return { rows, cursor: { x: widthOf(printable(text.slice(rows[y]?.start, cursor))), y } };
}

export interface Viewport {
  rows: string[];
  cursor: Point;
}

/** The rows that a box of this size shows: fewer than its height where the text is short. */
export function viewport(buffer: TextBuffer, { width, height }: Size): Viewport {
  const { rows, cursor } = rowsNearCursor(buffer, width, height);
  const top = scrollTo(cursor.y, rows.length, height);
  return {
    rows: rows.slice(top, top + height).map((row) => row.text),
    cursor: { x: cursor.x, y: cursor.y - top },
  };
}

/** One row up or down, as near to `goalColumn` (by default the cursor's own column) as that row allows. */
export function stepRow(
  buffer: TextBuffer,
  direction: -1 | 1,
  width: number,
  goalColumn: number | null,
): { cursor: number; goalColumn: number } {
  const { rows, cursor } = rowsNearCursor(buffer, width, 1);
  const column = goalColumn ?? cursor.x;
  const row = rows[cursor.y + direction];
  if (!row) return { cursor: direction < 0 ? 0 : buffer.text.length, goalColumn: column };
  // The offset at the end of a row that continues is drawn on the next one.
  const last = row.text.length - (row.continues ? graphemeBefore(row.text, row.text.length).length : 0);
  return { cursor: row.start + Math.min(fittingStart(row.text, column).length, last), goalColumn: column };
}
