import wrapAnsi from 'wrap-ansi';
import { widthOf } from '../../../system/ansi/width.ts';
import { stripControls } from '../../../system/text.ts';
import type { Entry, StandInAgent } from '../agent.ts';

export interface Size {
  width: number;
  height: number;
}

export interface Picture {
  rows: string[];
  /** Where the terminal's cursor rests; null where the agent leaves it out of the box. */
  cursor: { x: number; y: number; visible: boolean } | null;
}

function style(on: string, off: string, text: string): string {
  return `\x1b[${on}m${text}\x1b[${off}m`;
}

export const bold = (text: string): string => style('1', '22', text);
export const dim = (text: string): string => style('2', '22', text);
export const italic = (text: string): string => style('3', '23', text);
export const inverse = (text: string): string => style('7', '27', text);
export const fg = (colour: number, text: string): string => style(`38;5;${colour}`, '39', text);
export const bg = (colour: number, text: string): string => style(`48;5;${colour}`, '49', text);

/** A placeholder with the agent's own drawn cursor on its first letter. */
export function placeholder(text: string): string {
  return inverse(text.slice(0, 1)) + dim(text.slice(1));
}

function visibleWidth(styled: string): number {
  return widthOf(stripControls(styled));
}

export function repeat(text: string, count: number): string {
  return text.repeat(Math.max(count, 0));
}

/** One text at each end of a row. The right one gives way where both do not fit. */
export function spread(left: string, right: string, width: number): string {
  const gap = width - visibleWidth(left) - visibleWidth(right);
  return gap > 0 || !right ? left + repeat(' ', gap) + right : left + repeat(' ', width - visibleWidth(left));
}

export function pad(text: string, width: number): string {
  return spread(text, '', width);
}

const VISIBLE_CHARS = 12_000;

export function wrap(text: string, width: number): string[] {
  // No pane can show the middle of a huge text, and wrapping it would take seconds.
  const ends =
    text.length > 2 * VISIBLE_CHARS ? `${text.slice(0, VISIBLE_CHARS)}\n${text.slice(-VISIBLE_CHARS)}` : text;
  return wrapAnsi(ends.replaceAll('\t', '    '), Math.max(width, 2), { hard: true }).split('\n');
}

/** Puts a mark before the first row and indents the others to match. */
export function hang(mark: string, rows: string[]): string[] {
  const indent = repeat(' ', visibleWidth(mark));
  return rows.map((row, index) => (index === 0 ? mark : indent) + row);
}

/** The rows of the draft that a box of this size shows, and the column after the last of them. */
export function draftRows(
  agent: StandInAgent,
  { width, height }: Size,
): { rows: string[]; end: number; overflows: boolean } {
  const all = wrap(agent.shownText, width);
  // Wrapping trims each row, but a space at the end of a draft moves the cursor.
  const spaces = / *$/.exec(agent.shownText.slice(-8))?.[0] ?? '';
  const last = (all.pop() ?? '') + spaces;
  all.push(...(visibleWidth(last) > width ? [last.trimEnd(), spaces] : [last]));
  const rows = all.slice(-Math.max(height, 1));
  return { rows, end: visibleWidth(rows.at(-1) ?? ''), overflows: rows.length < all.length };
}

export function banner({ about }: StandInAgent, name: string, width: number): string[] {
  const title = wrap(`Stand-in for ${name}, not the real agent`, width).map(bold);
  return [...title, ...(about ? wrap(about, width).map((row) => fg(248, row)) : []), ''];
}

export function spinner({ spinnerStep }: StandInAgent, frames: string): string {
  return frames.charAt(spinnerStep % frames.length);
}

/** The end of the conversation or, for a reader who has scrolled, its start. */
export function conversation(
  { transcript, view }: Pick<StandInAgent, 'transcript' | 'view'>,
  { top, height, draw }: { top: string[]; height: number; draw: (entry: Entry) => string[] },
): string[] {
  if (height <= 0) return [];
  if (view !== 'live') return [...top, ...transcript.slice(0, height).flatMap(draw)].slice(0, height);
  const rows: string[] = [];
  for (const entry of transcript.toReversed()) {
    if (rows.length >= height) break;
    rows.unshift(...draw(entry).slice(-height));
  }
  return [...top, ...rows].slice(-height);
}

/** Rows at the top and at the bottom of the screen, with blank ones between. */
export function fill(top: string[], bottom: string[], height: number): string[] {
  const gap = Math.max(height - top.length - bottom.length, 0);
  return [...top, ...Array<string>(gap).fill(''), ...bottom].slice(-height);
}
