import { widthOf } from '../../system/ansi/width.ts';
import { memo } from '../../system/memo.ts';
import { type Point, type Size, scrollTo } from '../geometry.ts';
import { graphemeBefore, printable } from '../text/graphemes.ts';
import { fittingStart, wrapLine } from '../text/wrap.ts';
import { lineEnd, lineStart, type TextBuffer } from './buffer.ts';

/** A line, or a part of a huge one, that is wrapped by itself. */
interface Block {
  start: number;
  end: number;
  /** Its line goes on in the next block. */
  continues: boolean;
}

interface WrappedRow {
  text: string;
  /** The offset of its first grapheme in the buffer. */
  start: number;
  /** Its line goes on in the next row. */
  continues: boolean;
}

export interface Viewport<Item = string> {
  rows: Item[];
  cursor: Point;
}

const BLOCK_LENGTH = 4000;
const LONGEST_WORD = 100;

/** The nearest place at or before `offset` where a row may end: after a space, or else between graphemes. */
function breakNear(text: string, offset: number): number {
  const space = text.slice(offset - LONGEST_WORD, offset).lastIndexOf(' ');
  if (space !== -1) return offset - LONGEST_WORD + space + 1;
  const after = offset + ((text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1);
  return after - graphemeBefore(text, after).length;
}

/** The block that holds an offset. Its edges do not depend on it, so rows stay put as the cursor moves. */
function blockAt(text: string, cursor: number): Block {
  const [first, last] = [lineStart({ text, cursor }), lineEnd({ text, cursor })];
  const count = Math.max(Math.ceil((last - first) / BLOCK_LENGTH), 1);
  const edge = (index: number): number => {
    if (index === 0) return first;
    return index < count ? breakNear(text, first + index * BLOCK_LENGTH) : last;
  };
  const guess = Math.floor((cursor - first) / BLOCK_LENGTH);
  const index = Math.min(edge(guess + 1) <= cursor ? guess + 1 : guess, count - 1);
  return { start: edge(index), end: edge(index + 1), continues: index < count - 1 };
}

function blockBefore(text: string, { start }: Block): Block | null {
  return start > 0 ? blockAt(text, start - 1) : null;
}

function blockAfter(text: string, { end, continues }: Block): Block | null {
  return end < text.length ? blockAt(text, continues ? end : end + '\n'.length) : null;
}

/** By width and text. One key asks for the same rows several times over. */
const wrapped = memo<string[]>(64);

function rowsOf(buffer: TextBuffer, block: Block, width: number): WrappedRow[] {
  let end = block.start;
  const line = buffer.text.slice(block.start, block.end);
  return wrapped(`${width} ${line}`, () => wrapLine(line, width)).map((text) => {
    end += text.length;
    return { text, start: end - text.length, continues: end < block.end || block.continues };
  });
}

/** Wraps only enough for `reach` rows on each side of the cursor, so that a key costs the same in any text. */
function rowsNearCursor(buffer: TextBuffer, width: number, reach: number): Viewport<WrappedRow> {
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
