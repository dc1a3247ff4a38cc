import { takeCells, widthOf } from '../../system/ansi/width.ts';
import { graphemeAfter } from './graphemes.ts';
import { TAB } from './printable.ts';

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

/** At most `count` of a line's wrapped rows. If any were dropped, the last ends in an ellipsis. */
export function firstRows(rows: string[], count: number, width: number): string[] {
  if (rows.length <= count) return rows;
  if (count <= 0) return [];
  return [
    ...rows.slice(0, count - 1),
    `${fittingStart(rows.slice(count - 1).join(''), width - 1).trimEnd()}…`,
  ];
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
