import type { PaneFacts } from '../../system/ansi/frame.ts';
import { cutMargin, isBlank, parseRows, type Row, rightEdgeOf, sliceRow } from '../../system/ansi/rows.ts';
import type { BoxShape } from '../profile.ts';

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

/** What is asked of a shape, in order. `start` is its bottom edge or, with no edges, its prompt. */
export const BOX_STEPS = [
  'start',
  'top',
  'padding',
  'indented_footer',
  'prompt',
  'gutter',
  'draws_cursor',
  'above',
  'below',
  'never_below',
] as const;

export interface BoxMiss {
  step: (typeof BOX_STEPS)[number];
  row?: number;
}

type Extent = Pick<Box, 'top' | 'end' | 'first'> & { last: number };

/** What lies above the top of the screen counts as an empty row. */
const OFF_SCREEN = parseRows(' ');

export function findBox(rows: Row[], shapes: BoxShape[]): Box | null {
  let lowest: Box | null = null;
  for (const shape of shapes) {
    const box = tryShape(rows, shape);
    if (!('step' in box) && (!lowest || box.first > lowest.first)) lowest = box;
  }
  return lowest;
}

/** The box of one shape, or the first step of `BOX_STEPS` at which the screen differs from it. */
export function tryShape(rows: Row[], shape: BoxShape): Box | BoxMiss {
  const extent = shape.bottom ? betweenEdges(rows, shape) : fromPrompt(rows, shape);
  if ('step' in extent) return extent;
  const box = readBox(rows, extent, shape);
  return 'step' in box ? box : (missAround(rows, extent, shape) ?? box);
}

// Only the lowest bottom edge counts: a box higher up is one that a reply quotes, or an old drawing.
function betweenEdges(rows: Row[], shape: BoxShape): Extent | BoxMiss {
  const bottom = rows.findLastIndex((row) => shape.bottom?.test(row.text.trimEnd()));
  if (bottom < 0) return { step: 'start' };
  const above = rows.slice(0, bottom).map((row) => row.text.trimEnd());
  if (!shape.top) return betweenPadding(above, shape);
  // Where a row of the draft can look like the edge, as in pi, which has no gutter, only the width tells.
  const isEdge = (text: string): boolean =>
    !shape.gutter.test(text) || rightEdgeOf(text) >= rightEdgeOf(rows[bottom]?.text);
  const top = above.findLastIndex((text) => shape.top?.test(text) && isEdge(text));
  return top < 0 ? { step: 'top', row: bottom } : { top, end: bottom + 1, first: top + 1, last: bottom - 1 };
}

/** opencode's box is a bar, with an empty row of it on each side of the text, and then a caption. */
function betweenPadding(above: string[], { gutter }: BoxShape): Extent | BoxMiss {
  const isPadding = (text: string): boolean => gutter.exec(text)?.[0] === text;
  const top = above.findLastIndex((text) => !gutter.test(text)) + 1;
  if (!isPadding(above[top] ?? '')) return { step: 'padding', row: top };
  return { top, end: above.length + 1, first: top + 1, last: above.findLastIndex(isPadding) - 1 };
}

function fromPrompt(rows: Row[], { prompt, gutter, indentedFooter }: BoxShape): Extent | BoxMiss {
  let first = rows.findLastIndex((row) => prompt.test(row.text));
  if (first < 0) return { step: 'start' };
  // Every row of oh-my-pi's rail starts alike, so the last is not the first.
  if (prompt.source === gutter.source) while (first > 0 && prompt.test(rows[first - 1]?.text ?? '')) first--;
  const aboveLastText = rows.slice(
    0,
    rows.findLastIndex((row) => !isBlank(row)),
  );
  const end = indentedFooter ? aboveLastText.findLastIndex(isBlank) : rows.length;
  if (end <= first) return { step: 'indented_footer', row: first };
  let last = first;
  for (const [offset, row] of rows.slice(first + 1, end).entries()) {
    if (isBlank(row)) continue;
    if (!gutter.test(row.text)) break;
    last = first + 1 + offset;
  }
  return { top: first, end: last + 1, first, last };
}

function missAround(rows: Row[], { top, end }: Extent, shape: BoxShape): BoxMiss | undefined {
  const { above, below, neverBelow, drawsCursor } = shape;
  const hasCursor = ({ spans }: Row): boolean => spans.some(({ style }) => style.inverse);
  // After an Enter that Gemini took for a new line, the cursor is on an empty row below the text.
  const found = rows.findIndex((row, at) => at >= end && !isBlank(row));
  const next = found < 0 ? rows.length : found;
  if (drawsCursor && !rows.slice(top, next).some(hasCursor)) return { step: 'draws_cursor', row: top };
  if (!fitsAbove([...OFF_SCREEN, ...rows], top + 1, above)) return { step: 'above', row: top };
  if (below && !below.test(rows[next]?.text.trimEnd() ?? ''))
    return { step: 'below', row: Math.min(next, rows.length - 1) };
  const row = rows.findIndex((each, at) => at >= end && !isBlank(each) && neverBelow?.test(each.text));
  return row < 0 ? undefined : { step: 'never_below', row };
}

function readBox(rows: Row[], { top, end, first, last }: Extent, shape: BoxShape): Box | BoxMiss {
  const [head, ...rest] = rows.slice(first, last + 1);
  if (!head) return { step: 'prompt', row: first };
  const { overflow, margin } = shape;
  // A person can type the arrow that Codex draws in the last column.
  const hasScrollMark = ({ text }: Row): boolean =>
    overflow?.test(text.trimEnd()) === true && rightEdgeOf(text) >= rightEdgeOf(rows[top]?.text);
  const isBorder = ({ text }: Row, at: number): boolean =>
    at < first || at > last || margin?.test(text.trimEnd()) === true;
  const overflows = rows
    .slice(top, end)
    .some((row, at) => (isBorder(row, top + at) ? overflow?.test(row.text.trimEnd()) : hasScrollMark(row)));
  // The prompt can scroll out of view with the first rows of a tall draft.
  const prompt = shape.prompt.exec(head.text) ?? (overflows ? /^ {0,2}/.exec(head.text) : null);
  if (!prompt) return { step: 'prompt', row: first };
  const stray = rest.findIndex((row) => !isBlank(row) && !shape.gutter.test(row.text));
  if (stray >= 0) return { step: 'gutter', row: first + 1 + stray };

  const textOf = (row: Row, lead = ''): Row =>
    cutMargin(sliceRow(row, lead.length), margin ?? (hasScrollMark(row) ? overflow : undefined));
  const lines = [
    textOf(head, prompt[0]),
    ...rest.map((row) => textOf(row, shape.gutter.exec(row.text)?.[0])),
  ];
  const { maxRows = Infinity } = shape;
  const full = lines.length >= (maxRows < 1 ? rows.length * maxRows : maxRows);
  const shellMark = prompt.groups?.shell ?? null;
  return { shape, top, end, first, prompt: prompt[0], lines, shellMark, clipped: overflows || full };
}

export function showsCursor(box: Box, pane: PaneFacts): boolean {
  return pane.cursor_flag === 1 && holdsCursor(box, pane);
}

export function holdsCursor({ top, end }: Box, { cursor_y: y }: PaneFacts): boolean {
  return y !== null && y >= top && y < end;
}

/** Whether the rows that end just before `end` fit these patterns, one each. Null stands for any rows. */
export function fitsAbove(rows: Row[], end: number, patterns: (RegExp | null)[]): boolean {
  const lowest = patterns.at(-1);
  if (lowest === undefined) return true;
  const rest = patterns.slice(0, -1);
  if (lowest === null) return rows.slice(0, end + 1).some((_, at) => fitsAbove(rows, at, rest));
  const row = rows[end - 1];
  return row !== undefined && lowest.test(row.text.trimEnd()) && fitsAbove(rows, end - 1, rest);
}
