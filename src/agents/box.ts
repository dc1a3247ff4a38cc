import { cutMargin, isBlank, rightEdgeOf, sliceRow } from '../screen/row-text.ts';
import type { Row } from '../screen/rows.ts';
import type { BoxShape } from './profile.ts';

/** An input box as found on a screen. Positions are row numbers. */
export interface Box {
  shape: BoxShape;
  /** Its first row and the row after its last, edges included. */
  top: number;
  end: number;
  /** The row where its text starts, and what stands before the text there. */
  first: number;
  prompt: string;
  /** Its text, without prompt, gutters or margins. */
  lines: Row[];
  /** null outside shell mode. */
  shellMark: string | null;
  clipped: boolean;
}

type Extent = Pick<Box, 'top' | 'end' | 'first'> & { last: number };

export function findBox(rows: Row[], shapes: BoxShape[]): Box | null {
  let lowest: Box | null = null;
  for (const shape of shapes) {
    const extent = shape.bottom ? betweenEdges(rows, shape) : fromPrompt(rows, shape);
    const box = extent && fitsSurroundings(rows, extent, shape) ? readBox(rows, extent, shape) : null;
    if (box && (!lowest || box.first > lowest.first)) lowest = box;
  }
  return lowest;
}

// Only the lowest bottom edge counts: a box higher up is one that a reply quotes, or an old drawing.
function betweenEdges(rows: Row[], shape: BoxShape): Extent | null {
  const { gutter, padding, sameWidth } = shape;
  const bottom = rows.findLastIndex((row) => shape.bottom?.test(row.text.trimEnd()));
  if (bottom < 0) return null;
  const above = rows.slice(0, bottom).map((row) => row.text.trimEnd());
  const width = sameWidth ? rightEdgeOf(rows[bottom]?.text) : 0;
  const top = shape.top
    ? above.findLastIndex((text) => shape.top?.test(text) && (!sameWidth || rightEdgeOf(text) >= width))
    : above.findLastIndex((text) => !gutter.test(text)) + 1;
  if (top < 0 || (padding && !padding.test(above[top] ?? ''))) return null;
  const last = (padding ? above.findLastIndex((text) => padding.test(text)) : bottom) - 1;
  return { top, end: bottom + 1, first: top + 1, last };
}

function fromPrompt(rows: Row[], { prompt, gutter, indentedFooter }: BoxShape): Extent | null {
  const first = rows.findLastIndex((row) => prompt.test(row.text));
  if (first < 0) return null;
  const aboveLastText = rows.slice(
    0,
    rows.findLastIndex((row) => !isBlank(row)),
  );
  const end = indentedFooter ? aboveLastText.findLastIndex(isBlank) : rows.length;
  if (end <= first) return null;
  let last = first;
  for (const [offset, row] of rows.slice(first + 1, end).entries()) {
    if (isBlank(row)) continue;
    if (!gutter.test(row.text)) break;
    last = first + 1 + offset;
  }
  return { top: first, end: last + 1, first, last };
}

function fitsSurroundings(rows: Row[], { top, end }: Extent, shape: BoxShape): boolean {
  const { somewhereAbove, rowAbove, rowBelow, neverBelow, drawsCursor } = shape;
  const below = rows.slice(end).filter((row) => !isBlank(row));
  const hasCursor = ({ spans }: Row): boolean => spans.some(({ style }) => style.inverse);
  if (drawsCursor && !rows.slice(top, end).some(hasCursor)) return false;
  if (somewhereAbove && !rows.slice(0, top).some((row) => somewhereAbove.test(row.text))) return false;
  if (rowAbove && !rowAbove.test(rows[top - 1]?.text.trimEnd() ?? '')) return false;
  if (rowBelow && !rowBelow.test(below[0]?.text.trimEnd() ?? '')) return false;
  return !below.some((row) => neverBelow?.test(row.text));
}

function readBox(rows: Row[], { top, end, first, last }: Extent, shape: BoxShape): Box | null {
  const [head, ...rest] = rows.slice(first, last + 1);
  if (!head) return null;
  const hasScrollMark = ({ text }: Row): boolean =>
    shape.scrollMark?.test(text.trimEnd()) === true && rightEdgeOf(text) >= rightEdgeOf(rows[top]?.text);
  const overflows = rows
    .slice(top, end)
    .some((row) => shape.overflow?.test(row.text.trimEnd()) || hasScrollMark(row));
  // The prompt can scroll out of view with the first rows of a tall draft.
  const prompt = shape.prompt.exec(head.text) ?? (overflows ? /^ {0,2}/.exec(head.text) : null);
  if (!prompt || rest.some((row) => !isBlank(row) && !shape.gutter.test(row.text))) return null;

  const textOf = (row: Row, lead = ''): Row =>
    cutMargin(sliceRow(row, lead.length), hasScrollMark(row) ? shape.scrollMark : shape.margin);
  const lines = [
    textOf(head, prompt[0]),
    ...rest.map((row) => textOf(row, shape.gutter.exec(row.text)?.[0])),
  ];
  const { maxRows = Infinity } = shape;
  const full = lines.length >= (maxRows < 1 ? rows.length * maxRows : maxRows);
  const shellMark = prompt.groups?.shell ?? null;
  return { shape, top, end, first, prompt: prompt[0], lines, shellMark, clipped: overflows || full };
}
