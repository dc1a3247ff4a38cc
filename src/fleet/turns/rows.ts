import { linesOf, plainOrRenderedEchoes } from '../../agents/echoes.ts';
import { markerFits } from '../../agents/pasted.ts';
import type { Ending } from '../../agents/profile.ts';
import type { HistoryRow } from '../../agents/reading.ts';
import { styleAt } from '../../system/ansi/row-text.ts';
import { parseRows, type Row } from '../../system/ansi/rows.ts';
import { withoutWhitespace } from '../../system/text.ts';
import type { Observation } from '../observation.ts';

/** A conversation that takes up this share of the pane is more than a greeting. */
const FULL_SCREEN = 0.6;

/** Rows `start` up to `end` of the conversation. */
export interface Span {
  start: number;
  end: number;
}

export function echoesOf(history: HistoryRow[], text: string): Span[] {
  const filled = history.flatMap((row, index) => (linesOf([row]).length > 0 ? [index] : []));
  return plainOrRenderedEchoes(linesOf(history), text).map(({ start, end }) => ({
    start: filled[start] ?? 0,
    end: filled[end] ?? history.length,
  }));
}

/** Every echo, whoever typed it. None for an agent that draws an echo as it draws a reply. */
export function markedEchoes({ profile, reading: { history, echoesUnmarked } }: Observation): Span[] {
  if (echoesUnmarked || (profile.history.echo === null && !profile.history.shaded)) return [];
  return history.flatMap(({ opens }, start) => {
    if (opens !== 'user') return [];
    const below = history.slice(start + 1);
    const opening = below.findIndex((row) => row.opens !== null);
    // An agent that gives its answer no mark leaves only a blank row above it.
    const length = opening >= 0 ? opening : below.findIndex(({ text }) => text.trim() === '');
    return { start, end: length < 0 ? history.length : start + 1 + length };
  });
}

/** The last echo in view, and whether it is that of `typed`, the last text that readback typed into the agent. */
export function lastEcho(
  agent: Observation,
  typed: string | undefined,
): (Span & { isOurs: boolean }) | undefined {
  const ours = typed === undefined ? undefined : echoesOf(agent.reading.history, typed).at(-1);
  const marked = markedEchoes(agent).at(-1);
  if (marked && marked.start >= (ours?.end ?? 0)) return { ...marked, isOurs: false };
  return ours && { ...ours, isOurs: true };
}

/** Whether an echo is the paste marker of this text, in an agent that echoes those. */
export function isMarkerFor(
  text: string,
  { profile: { input }, reading }: Observation,
  { start, end }: Span,
): boolean {
  const shown = withoutWhitespace(textOf(reading.history.slice(start, end)));
  return input.echoesMarker === true && markerFits(shown, text, input);
}

export function fillsScreen({ reading, frame }: Observation): boolean {
  const needed = (frame.pane.height ?? Infinity) * FULL_SCREEN;
  // Codex greets with a logo as tall as the pane.
  const worded = reading.history.filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
  return reading.history.length >= needed && worded.length >= needed / 2;
}

export function showsSubagents({ profile, frame }: Observation): boolean {
  return parseRows(frame.ansi).some(({ text }) => profile.screen.subagents?.test(text));
}

/** The notice that a turn's rows end with, if any, and its words. With none, the words are the rows' own. */
export function endingOf(
  agent: Observation,
  { start, end }: Span,
): { outcome: Exclude<Ending['name'], 'none'> | undefined; words: string } {
  const { history } = agent.reading;
  const drawn = drawnRows(agent);
  let last = end;
  for (let at = end - 1; at >= start; at--) {
    const opensEntry = history[at]?.opens !== null;
    const row = opensEntry || !history[at - 1]?.text.trim() ? drawn[at] : undefined;
    const ending = agent.profile.endings.find(
      (each) => (opensEntry || !each.only?.atMark) && fits(each, row),
    );
    if (ending?.name === 'none') last = at;
    else if (ending) {
      // Grok marks every row of an error.
      while (at > start && fits(ending, drawn[at - 1])) at--;
      return { outcome: ending.name, words: textOf(history.slice(at, last)).replace(/\s+/g, ' ').trim() };
    } else if (opensEntry) break;
  }
  return { outcome: undefined, words: textOf(history.slice(start, last)) };
}

function fits({ match, only }: Ending, row: Row | undefined): boolean {
  if (!row || !match.test(row.text.trim())) return false;
  const { fg, dim } = styleAt(row, Math.max(0, row.text.search(/[\p{L}\p{N}][^\p{L}\p{N}]*$/u)));
  return !only?.styled || fg !== null || Boolean(dim);
}

/** Each row of the conversation as it is drawn, with the mark and the colours that a reading leaves out. */
function drawnRows({ frame, reading }: Observation): (Row | undefined)[] {
  const rows = parseRows(frame.ansi);
  let next = 0;
  return reading.history.map(({ text }) => {
    const words = text.trim();
    const at = words ? rows.findIndex((row, index) => index >= next && row.text.includes(words)) : -1;
    next = Math.max(next, at + 1);
    return rows[at];
  });
}

function textOf(rows: HistoryRow[]): string {
  return rows
    .map(({ text }) => text.trimEnd())
    .join('\n')
    .replace(/^\n+|\n+$/g, '');
}
