import type { PaneFacts } from '../screen/frame.ts';
import { indentOf, isBlank, isGrey, styleAt } from '../screen/row-text.ts';
import type { Row } from '../screen/rows.ts';
import type { Box } from './box.ts';
import type { Profile, Region } from './profile.ts';

/** The text of each region that a screen has, a string a row. */
export type Regions = Partial<Record<Region, string[]>>;

/** Enough for a dialog's key hints, wrapped in a narrow pane. */
const TAIL_ROWS = 6;

export function regionsAround(box: Box, rows: Row[], pane: PaneFacts, { footerTop }: Profile): Regions {
  const { top, end, prompt } = box;
  const lines = linesOf(rows);
  const ownRow = lines.findLastIndex((line) => footerTop?.test(line));
  return {
    screen: lines,
    title: [pane.pane_title ?? ''],
    overlay: showsCursor(box, pane) ? [] : lines.slice(0, top),
    unfocused: pane.cursor_y === null || holdsCursor(box, pane) ? [] : lines,
    highlight: rows.slice(end).flatMap(highlightsOf),
    aboveBox: lines.slice(Math.max(top - 2, 0), top),
    edge: lines.slice(top, top + 1),
    prompt: [prompt],
    mutedPrompt: startsMuted(rows[box.first]) ? [prompt] : [],
    box: lines.slice(top, end),
    topRow: lines.slice(0, 1),
    belowBox: lines.slice(end, end + 1),
    plainFooter: withColoursMasked(rows.slice(end)),
    footer: lines.slice(Math.max(end, ownRow)),
  };
}

export function regionsWithoutBox(rows: Row[], pane: PaneFacts): Regions {
  const tail = linesOf(rows.filter((row) => !isBlank(row)).slice(-TAIL_ROWS));
  return { screen: linesOf(rows), title: [pane.pane_title ?? ''], tail };
}

export function linesOf(rows: Row[]): string[] {
  return rows.map((row) => row.text.trimEnd());
}

function withColoursMasked(rows: Row[]): string[] {
  const separated = rows.find(({ text }) => text.includes(' · '));
  if (!separated) return [];
  const plain = styleAt(separated, separated.text.indexOf(' · ') + 1).fg;
  return rows.map(({ spans }) =>
    spans.map(({ text, style }) => (style.fg === plain || text.trim() === '' ? text : '▒')).join(''),
  );
}

export function showsCursor(box: Box, pane: PaneFacts): boolean {
  return pane.cursor_flag === 1 && holdsCursor(box, pane);
}

function holdsCursor({ top, end }: Box, { cursor_y: y }: PaneFacts): boolean {
  return y !== null && y >= top && y < end;
}

function highlightsOf({ spans }: Row): string[] {
  return spans.filter(({ style }) => style.inverse || style.bg !== null).map(({ text }) => text);
}

function startsMuted(row: Row | undefined): boolean {
  const style = row && styleAt(row, indentOf(row.text));
  return style !== undefined && (style.dim || isGrey(style.fg));
}
