import { takeCells, widthOf } from '../../system/ansi/width.ts';
import { graphemeAfter, TAB } from './graphemes.ts';

/** The longest start of a line that fits in `width` cells, once its tabs are drawn as spaces. */
export function fittingStart(line: string, width: number): string {
  const head = takeCells(line, width);
  const pieces = head.split('\t');
  let [end, room] = [0, width];
  for (const piece of pieces.slice(0, -1)) {
    if (widthOf(piece) + TAB.length > room) return head.slice(0, end) + takeCells(piece, room);
    end += piece.length + 1;
    room -= widthOf(piece) + TAB.length;
  }
  return end === 0 ? head : head.slice(0, end) + takeCells(head.slice(end), room);
}

/** Breaks one line into rows, after a space where there is one. Joined, the rows are the line again. */
export function wrapLine(line: string, width: number): string[] {
  const rows: string[] = [];
  let rest = line;
  do {
    let row = fittingStart(rest, width) || graphemeAfter(rest, 0);
    if (row.length < rest.length) row = row.slice(0, row.lastIndexOf(' ') + 1) || row;
    rows.push(row);
    rest = rest.slice(row.length);
  } while (rest);
  return rows;
}

/** At most `count` rows of a line. If any were dropped, the last ends in an ellipsis. */
export function wrapAtMost(count: number, line: string, width: number): string[] {
  const rows = count > 0 ? wrapLine(line, width) : [];
  if (rows.length <= Math.max(count, 0)) return rows;
  const last = fittingStart(rows.slice(count - 1).join(''), width - 1).trimEnd();
  return [...rows.slice(0, count - 1), `${last}…`];
}
