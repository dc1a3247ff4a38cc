import { type Point, type Size, scrollTo } from '../geometry.ts';
import { graphemeBefore, takeCells, widthOf, wrapLine } from '../text/cells.ts';
import { lineEnd, lineStart, type TextBuffer } from './buffer.ts';

interface Row {
  text: string;
  /** The offset of its first grapheme in the buffer. */
  start: number;
  /** Its line goes on in the next row. */
  continues: boolean;
}

interface Surroundings {
  rows: Row[];
  cursor: Point;
}

/** Wraps only the lines within `reach` of the cursor, so that a key costs the same in any length of text. */
function surroundings(buffer: TextBuffer, width: number, reach: number): Surroundings {
  const { text, cursor } = buffer;
  let start = lineStart(buffer);
  let end = lineEnd(buffer);
  for (let step = 0; step < reach; step++) {
    if (start > 0) start = lineStart({ text, cursor: start - 1 });
    if (end < text.length) end = lineEnd({ text, cursor: end + 1 });
  }

  const rows: Row[] = [];
  for (const line of text.slice(start, end).split('\n')) {
    const pieces = wrapLine(line, width);
    for (const [index, piece] of pieces.entries()) {
      rows.push({ text: piece, start, continues: index < pieces.length - 1 });
      start += piece.length;
    }
    start += '\n'.length;
  }

  const y = rows.findLastIndex((row) => row.start <= cursor);
  return { rows, cursor: { x: widthOf(text.slice(rows[y]?.start, cursor)), y } };
}

export interface Viewport {
  rows: string[];
  cursor: Point;
}

/** The rows that a box of this size shows: fewer than its height where the text is short. */
export function viewport(buffer: TextBuffer, { width, height }: Size): Viewport {
  const { rows, cursor } = surroundings(buffer, width, height);
  const top = scrollTo(cursor.y, rows.length, height);
  return {
    rows: rows.slice(top, top + height).map((row) => row.text),
    cursor: { x: cursor.x, y: cursor.y - top },
  };
}

/** One row up or down, as near to `goal` (by default the cursor's own column) as that row allows. */
export function stepRow(
  buffer: TextBuffer,
  direction: -1 | 1,
  width: number,
  goal: number | null,
): { cursor: number; goal: number } {
  const { rows, cursor } = surroundings(buffer, width, 1);
  const column = goal ?? cursor.x;
  const row = rows[cursor.y + direction];
  if (!row) return { cursor: direction < 0 ? 0 : buffer.text.length, goal: column };
  // The offset at the end of a row that continues is drawn on the next one.
  const last = row.text.length - (row.continues ? graphemeBefore(row.text, row.text.length).length : 0);
  return { cursor: row.start + Math.min(takeCells(row.text, column).length, last), goal: column };
}
