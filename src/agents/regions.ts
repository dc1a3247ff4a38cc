import type { PaneFacts } from '../system/ansi/frame.ts';
import { indentOf, isBlank, isGrey, styleAt } from '../system/ansi/row-text.ts';
import type { Row } from '../system/ansi/rows.ts';
import type { Box } from './box.ts';
import type { Profile } from './profile.ts';

/** The parts of a screen that a rule can look in. */
export const REGIONS = {
  footer: 'every row below the box',
  below_box: 'the first row below the box',
  above_box: 'the two rows above the box',
  tail: 'the last rows of a screen with no box',
  screen: 'every row, always with its indent, since a reply can quote the sign',
  title: "the pane's title",
  top_row: 'the first row of the screen',
  latest: "the conversation's last paragraph, once no turn runs",
  box: 'the box and its edges',
  edge: "the box's top row",
  prompt: "what stands before the box's text",
  muted_prompt: 'the prompt, if it is dim or grey',
  placeholder: "the box's placeholder or suggestion",
  overlay: "every row above the box, unless the terminal's cursor shows in the box",
  unfocused: "every row, if the terminal's cursor is outside the box",
  highlight: 'each run of text below the box that is reversed or has a background colour',
  plain_footer: 'the footer, with `▒` for each run of text in another colour than its first ` · `',
};
export type Region = keyof typeof REGIONS;

/** The text of each region that a screen has, a string a row. */
export type Regions = Partial<Record<Region, string[]>>;

/** Enough for a dialog's key hints, wrapped in a narrow pane. */
const TAIL_ROWS = 6;

export function regionsAround(box: Box, rows: Row[], pane: PaneFacts, { screen }: Profile): Regions {
  const { top, end, prompt } = box;
  const lines = linesOf(rows);
  const ownRow = lines.findLastIndex((line) => screen.footerTop?.test(line));
  return {
    screen: lines,
    title: [pane.pane_title ?? ''],
    overlay: showsCursor(box, pane) ? [] : lines.slice(0, top),
    unfocused: pane.cursor_y === null || holdsCursor(box, pane) ? [] : lines,
    highlight: rows.slice(end).flatMap(highlightsOf),
    above_box: lines.slice(Math.max(top - 2, 0), top),
    edge: lines.slice(top, top + 1),
    prompt: [prompt],
    muted_prompt: startsMuted(rows[box.first]) ? [prompt] : [],
    box: lines.slice(top, end),
    top_row: lines.slice(0, 1),
    below_box: lines.slice(end, end + 1),
    plain_footer: withColoursMasked(rows.slice(end)),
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
