import { cutMargin, indentOf, isBlank, rightEdgeOf, sliceRow, styleAt } from '../system/ansi/row-text.ts';
import type { Row } from '../system/ansi/rows.ts';
import type { Colour } from '../system/ansi/style.ts';
import type { HistoryShape } from './profile.ts';
import type { HistoryRow } from './reading.ts';
import { fitsAbove } from './rows-above.ts';

/** One message, reply or notice. The first on a screen may have lost its opening row. */
export interface Entry {
  opens: HistoryRow['opens'];
  /** The rows as drawn, and their text alone. */
  rows: Row[];
  lines: string[];
}

/** The rows above `end`, where the box or a dialog starts, without pinned header, inset or margins. */
export function rowsAbove(rows: Row[], end: number, { inset, margin, header }: HistoryShape): Row[] {
  const indent = inset ? indentOf(rows[end]?.text ?? '') : 0;
  const above = rows.slice(0, end).map((row) => cutMargin(withoutInset(row, indent), margin));
  const pinned = above.slice(0, inset ? 2 : 1).findLastIndex((row) => header?.test(row.text));
  return above.slice(pinned + 1);
}

/** Also clears the page's own background, read from the inset, so that only an echo's background remains. */
function withoutInset(row: Row, inset: number): Row {
  if (inset === 0) return row;
  const page = styleAt(row, 0).bg;
  const { text, spans } = sliceRow(row, Math.min(inset, indentOf(row.text)));
  return {
    text,
    spans: spans.map((span) =>
      span.style.bg === page ? { ...span, style: { ...span.style, bg: null } } : span,
    ),
  };
}

export function readEntries(rows: Row[], shape: HistoryShape): Entry[] {
  const entries: Entry[] = [];
  const shadesEchoes = shape.shaded && rows.some(isShaded);
  for (const [at, row] of rows.entries()) {
    const found = isBlank(row) ? null : opening(rows, at, entries.at(-1), shape);
    const opens = found === 'user' && shadesEchoes && !isShaded(row) ? 'other' : found;
    if (opens || at === 0) entries.push({ opens, rows: [], lines: [] });
    const mark = opens && (opens === 'user' ? shape.echo : shape.other)?.exec(row.text);
    const text = cutMargin(row, shape.clock).text;
    entries.at(-1)?.rows.push(row);
    entries.at(-1)?.lines.push(mark ? text.slice(mark[0].length) : text.replace(shape.gutter, ''));
  }
  return entries;
}

/** Whether the agent marks an echo only by a shade, and nothing here has one. */
export function lacksShades(rows: Row[], { shaded }: HistoryShape): boolean {
  return shaded && !rows.some(isShaded);
}

export function toHistory(entries: Entry[]): HistoryRow[] {
  const history = entries.flatMap(({ opens, lines }) =>
    lines.map((text, at) => ({ text, opens: at === 0 ? opens : null })),
  );
  return history.slice(0, history.findLastIndex((row) => !isBlank(row)) + 1);
}

/** Whether an echo's mark has a colour of its own. Where a reply quotes an echo, mark and text share one. */
export function markHasOwnColour(row: Row, mark: RegExp | null): boolean {
  const length = mark?.exec(row.text)?.[0].length;
  return length !== undefined && styleAt(row, indentOf(row.text)).fg !== styleAt(row, length).fg;
}

/** Whether a scrollbar's thumb ends above the conversation's last row. */
export function thumbIsRaised(
  screen: Row[],
  last: number,
  width: number,
  thumb: RegExp | undefined,
): boolean {
  const lowest = thumb ? screen.findLastIndex((row) => thumb.test(row.text.trimEnd())) : -1;
  return lowest >= 0 && lowest < last && rightEdgeOf(screen[lowest]?.text) >= width;
}

function opening(rows: Row[], at: number, current: Entry | undefined, shape: HistoryShape): Entry['opens'] {
  const [row, above] = [rows[at], rows[at - 1]];
  if (!row) return null;
  const echoShade = current?.opens === 'user' && current.rows[0] ? shadeOf(current.rows[0]) : null;
  const inShadedEcho = echoShade !== null && shadeOf(row) === echoShade;
  if (shape.clock) {
    if (isEchoWithClock(row, current, shape)) return 'user';
    if (shape.clock.test(row.text)) return 'other';
  } else if (shape.echo?.test(row.text) && fitsAbove(rows, at, shape.above)) {
    return 'user';
  }
  if (inShadedEcho) return null;
  if (shape.other?.test(row.text)) return 'other';
  if (shape.echo === null && above && isBlank(above)) return 'user';
  return echoShade !== null && isBlank(above) ? 'other' : null;
}

/** Grok's replies can start with the echo mark too, so colours, the clock and the entry above decide. */
function isEchoWithClock(row: Row, current: Entry | undefined, { echo, clock }: HistoryShape): boolean {
  const standsOut = markHasOwnColour(row, echo);
  if (!clock?.test(row.text)) return standsOut && isShaded(row);
  // A reply's first row has a clock too, but it comes straight after an echo.
  return standsOut || isShaded(row) || (echo?.test(row.text) === true && current?.opens !== 'user');
}

/** Shaded from the left edge of the conversation, as an echo is even in a pane too small for its mark. */
function isShaded(row: Row): boolean {
  return shadeOf(row) !== null && shadeOf(row) === styleAt(row, 0).bg;
}

function shadeOf(row: Row): Colour {
  return styleAt(row, indentOf(row.text)).bg;
}
