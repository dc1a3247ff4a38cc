import { eastAsianWidth } from 'get-east-asian-width';
import stringWidth from 'string-width';

export const TAB = '    ';

const segmenter = new Intl.Segmenter();
// Printable ASCII and box drawing: one cell for each code unit, so no need to segment.
const NARROW = /^[ -~\u2500-\u259f]*$/;
// Latin letters, punctuation and symbols, none of which joins its neighbour.
const UNJOINED = /^[ -~\u00a0-\u00ac\u00ae-\u02ff\u2010-\u2027\u2030-\u205e\u2190-\u2bff]*$/;
// Segmenting costs time in proportion to the whole string, so it is given only this much around a point.
const LONGEST_GRAPHEME = 64;

const MOST_REMEMBERED = 4096;
const graphemeWidths = new Map<string, number>();

function measure(grapheme: string): number {
  if (grapheme === '\t') return TAB.length;
  // The first use of string-width compiles a pattern for every emoji, which would hold up the first frame.
  return UNJOINED.test(grapheme) ? eastAsianWidth(grapheme.charCodeAt(0)) : stringWidth(grapheme);
}

function graphemeWidth(grapheme: string): number {
  let width = graphemeWidths.get(grapheme);
  if (width === undefined) {
    width = measure(grapheme);
    if (graphemeWidths.size < MOST_REMEMBERED) graphemeWidths.set(grapheme, width);
  }
  return width;
}

function graphemesOf(text: string): Iterable<string> {
  return UNJOINED.test(text) ? text : segmented(text);
}

function* segmented(text: string): Generator<string> {
  for (const { segment } of segmenter.segment(text)) yield segment;
}

/** How many terminal cells one line of text takes. */
export function widthOf(text: string): number {
  if (NARROW.test(text)) return text.length;
  let width = 0;
  for (const grapheme of graphemesOf(text)) width += graphemeWidth(grapheme);
  return width;
}

/** The longest run of whole graphemes at the start of `text` that fits in `width` cells. */
export function takeCells(text: string, width: number): string {
  if (width <= 0) return '';
  // One unit past the cut shows whether a combining mark hangs on the last cell.
  if (NARROW.test(text.slice(0, width + 1))) return text.slice(0, width);
  const head = text.slice(0, width * 8 + LONGEST_GRAPHEME);
  let used = 0;
  let end = 0;
  for (const grapheme of graphemesOf(head)) {
    used += graphemeWidth(grapheme);
    if (used > width) return head.slice(0, end);
    end += grapheme.length;
  }
  return head;
}

/** Without graphemes that take no cell, which terminals and Ink would count differently. */
export function dropInvisible(text: string): string {
  if (!/[\p{Default_Ignorable_Code_Point}\p{Format}\p{Mark}]/u.test(text)) return text;
  return Array.from(segmenter.segment(text), ({ segment }) => (graphemeWidth(segment) ? segment : '')).join(
    '',
  );
}

export function graphemeAfter(text: string, offset: number): string {
  return segmenter.segment(text.slice(offset, offset + LONGEST_GRAPHEME)).containing(0)?.segment ?? '';
}

export function graphemeBefore(text: string, offset: number): string {
  const tail = text.slice(Math.max(offset - LONGEST_GRAPHEME, 0), offset);
  return segmenter.segment(tail).containing(tail.length - 1)?.segment ?? '';
}

/** At most `count` of a line's wrapped rows. If any were dropped, the last ends in an ellipsis. */
export function firstRows(rows: string[], count: number, width: number): string[] {
  if (rows.length <= count) return rows;
  if (count <= 0) return [];
  return [...rows.slice(0, count - 1), `${takeCells(rows.slice(count - 1).join(''), width - 1).trimEnd()}…`];
}

/** Breaks one line into rows, after a space where there is one. Joined, the rows are the line again. */
export function wrapLine(line: string, width: number): string[] {
  const rows: string[] = [];
  let rest = line;
  do {
    let row = takeCells(rest, width) || graphemeAfter(rest, 0);
    if (row.length < rest.length) row = row.slice(0, row.lastIndexOf(' ') + 1) || row;
    rows.push(row);
    rest = rest.slice(row.length);
  } while (rest);
  return rows;
}
