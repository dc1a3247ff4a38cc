import { indentOf, isBlank, isGrey, type Row, styleAt } from '../../system/ansi/rows.ts';
import type { Region } from '../format/screen.ts';
import type { Profile, Rule } from '../profile.ts';
import type { State } from '../reading.ts';
import { type Box, holdsCursor, showsCursor } from './box.ts';
import type { Page } from './page.ts';

/** A reason to give a state, with the rows that it rests on. */
export interface Verdict {
  state: State;
  rule: string;
  signs: string[];
  question?: string;
}

/** The text of each region that a screen has, a string a row. */
export type Regions = Partial<Record<Region, string[]>>;

type RowPattern = Pick<Rule, 'in' | 'match'>;

// A dialog or a scrolled view outranks a running turn, since keys would not reach the box.
const PRECEDENCE: State[] = ['exited', 'scrolled', 'blocked', 'starting', 'unknown', 'busy', 'draft', 'idle'];

/** Enough for a dialog's key hints, wrapped in a narrow pane. */
const TAIL_ROWS = 6;

export function strongest(verdicts: Verdict[]): Verdict | undefined {
  return verdicts.toSorted((a, b) => PRECEDENCE.indexOf(a.state) - PRECEDENCE.indexOf(b.state))[0];
}

export function matchRules(rules: Rule[], regions: Regions): Verdict[] {
  return rules.flatMap(({ state, name, question, unless, ...pattern }) => {
    const rows = findPattern(pattern, regions);
    return rows && !unless?.some((other) => findPattern(other, regions))
      ? [{ state, rule: name, question, signs: rows }]
      : [];
  });
}

/** A verdict for each region that does not look as it must at rest. The rule is named for its key in the profile. */
export function unfamiliar(idle: Profile['screen']['idle'], regions: Regions): Verdict[] {
  return Object.entries(idle ?? {}).flatMap(([region, match]) => {
    const rows = regions[region as Region] ?? [];
    const signs = rows.filter(Boolean).slice(-TAIL_ROWS);
    return match.test(rows.join('\n')) ? [] : { state: 'unknown', rule: `screen.idle.${region}`, signs };
  });
}

/** A rule named `queue` shows that a message is waiting, though its text may be out of view. */
export function saysQueued(verdicts: Verdict[]): boolean {
  return verdicts.some(({ rule }) => rule === 'queue');
}

export function shows(match: RegExp | undefined, region: Region, regions: Regions): boolean {
  return match !== undefined && findPattern({ in: [region], match }, regions) !== null;
}

/** The rows that match a pattern, or null. */
function findPattern({ in: places, match }: RowPattern, regions: Regions): string[] | null {
  const asksForIndent = match.source.startsWith('^ ');
  for (const place of places) {
    // On the whole screen, only the indent tells the agent's own row from a reply that quotes it.
    const keepsIndent = asksForIndent || place === 'screen';
    const rows = (regions[place] ?? []).map((row) => (keepsIndent ? row : row.trim())).filter(Boolean);
    const row = rows.find((text) => match.test(text));
    if (row !== undefined) return [row];
    if (rows.length > 1 && match.test(rows.join(' '))) return rows;
  }
  return null;
}

export function regionsAround(box: Box, { rows, pane }: Page, { screen }: Profile): Regions {
  const { top, end, prompt } = box;
  const lines = rowTexts(rows);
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

export function regionsWithoutBox({ rows, pane }: Page): Regions {
  const tail = rowTexts(rows.filter((row) => !isBlank(row)).slice(-TAIL_ROWS));
  return { screen: rowTexts(rows), title: [pane.pane_title ?? ''], tail };
}

export function rowTexts(rows: Row[]): string[] {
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

function highlightsOf({ spans }: Row): string[] {
  return spans.filter(({ style }) => style.inverse || style.bg !== null).map(({ text }) => text);
}

function startsMuted(row: Row | undefined): boolean {
  const style = row && styleAt(row, indentOf(row.text));
  return style !== undefined && (style.dim || isGrey(style.fg));
}
