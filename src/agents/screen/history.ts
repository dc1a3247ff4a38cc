import {
  cutMargin,
  indentOf,
  isBlank,
  type Row,
  rightEdgeOf,
  sliceRow,
  styleAt,
} from '../../system/ansi/rows.ts';
import type { Colour } from '../../system/ansi/style.ts';
import type { HistoryShape, NoticeShape } from '../profile.ts';
import type { HistoryRow } from '../reading.ts';
import { fitsAbove } from './box.ts';
import { HAS_STYLE } from './draft.ts';

/** One message, reply or notice. The first on a screen may have lost its opening row. */
export interface HistoryEntry {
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

/** Grok paints the whole screen. That colour, read from the inset, is cleared too, so that only echoes stay shaded. */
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

/** `around` also has the widgets. oh-my-pi's status row shows that the theme shades, once its echoes have scrolled off. */
export function readEntries(rows: Row[], shape: HistoryShape, around: Row[] = rows): HistoryEntry[] {
  const entries: HistoryEntry[] = [];
  const shadesEchoes = shape.shaded && around.some(isShaded);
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

/** Whether echoes cannot be told from replies: pi marks an echo only by a shade, and some themes have none. */
export function lacksShades(rows: Row[], { shaded }: HistoryShape): boolean {
  return shaded && !rows.some(isShaded);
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

function opening(
  rows: Row[],
  at: number,
  current: HistoryEntry | undefined,
  shape: HistoryShape,
): HistoryEntry['opens'] {
  const [row, above] = [rows[at], rows[at - 1]];
  if (!row) return null;
  const echoShade = current?.opens === 'user' && current.rows[0] ? shadeOf(current.rows[0]) : null;
  const inShadedEcho = echoShade !== null && shadeOf(row) === echoShade;
  if (shape.clock) {
    if (isEchoWithClock(row, current, shape)) return 'user';
    if (shape.clock.test(row.text)) return 'other';
  } else if (looksLikeEcho(row, shape) && fitsAbove(rows, at, shape.above)) {
    return 'user';
  }
  if (inShadedEcho) return null;
  if (shape.other?.test(row.text)) return 'other';
  if (shape.echo === null && above && isBlank(above)) return 'user';
  return echoShade !== null && isBlank(above) ? 'other' : null;
}

function looksLikeEcho(row: Row, { echo, echoStyle }: HistoryShape): boolean {
  const mark = echo?.exec(row.text)?.[0];
  return mark !== undefined && (!echoStyle || HAS_STYLE[echoStyle](styleAt(row, mark.length)));
}

/** Grok's replies can start with the echo mark too, so colours, the clock and the entry above decide. */
function isEchoWithClock(
  row: Row,
  current: HistoryEntry | undefined,
  { echo, clock }: HistoryShape,
): boolean {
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

/**
 * A model's reply can open with "Blocked by hook", as Codex's own notice does. Such a reply keeps its mark and gets an
 * indent, so that the patterns for failures, which start at the first word, do not match it.
 */
export function markLookalikes(
  entries: HistoryEntry[],
  shape: HistoryShape,
  working: boolean,
): HistoryEntry[] {
  const { failures, notices, clock } = shape;
  if (notices.length === 0) return entries;
  return withCause(entries, shape, working).map((entry, at, joined) => {
    const [[row], [text = '', ...rest]] = [entry.rows, entry.lines];
    if (!row || entry.opens !== 'other' || !failures.some(({ match }) => match.test(text))) return entry;
    const isNotice =
      !clock?.test(row.text) && notices.some((notice) => fitsNotice(notice, joined, at, working));
    return isNotice ? entry : { ...entry, lines: [` ${cutMargin(row, clock).text.trim()}`, ...rest] };
  });
}

/** opencode draws the error of a failed compaction like an echo, between the prompt and the notice. */
function withCause(
  entries: HistoryEntry[],
  { failures, notices }: HistoryShape,
  working: boolean,
): HistoryEntry[] {
  const [cause, notice] = entries.slice(-2);
  const isPair =
    cause?.opens === 'user' &&
    notice?.opens === 'other' &&
    failures.some(({ match }) => match.test(notice.lines[0] ?? '')) &&
    notices.some((shape) => shape.causeAbove && fitsNotice(shape, entries, entries.length - 1, working));
  if (!isPair) return entries;
  const both = { rows: [...notice.rows, ...cause.rows], lines: [...notice.lines, ...cause.lines] };
  return [...entries.slice(0, -2), { ...notice, ...both }];
}

function fitsNotice(
  { match, between, only: { notDim, afterEcho, last } = {} }: NoticeShape,
  entries: HistoryEntry[],
  at: number,
  working: boolean,
): boolean {
  const hasMark = ({ rows: [row] }: HistoryEntry): boolean =>
    row !== undefined && match.test(row.text) && !(notDim && styleAt(row, indentOf(row.text)).dim);
  const above = entries
    .slice(0, at)
    .findLast(({ opens, lines }) => opens === 'user' || !between?.test(lines[0] ?? ''));
  if (afterEcho && above?.opens !== 'user') return false;
  return last ? !working && entries.slice(at).every(hasMark) : entries.slice(at, at + 1).every(hasMark);
}
