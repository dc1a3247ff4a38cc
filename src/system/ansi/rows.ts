import { stripControls } from '../text.ts';
import { applySgr, type Colour, channelsOf, PLAIN, type Style } from './style.ts';
import { widthOf } from './width.ts';

export { type Style, toSgr } from './style.ts';

export interface Span {
  text: string;
  style: Style;
}

/** One row of a screen. `text` is its spans' text joined, trailing spaces included. */
export interface Row {
  text: string;
  spans: Span[];
}

const SGR = /\x1b\[([\d;:]*)m/;
const NOT_PRINTABLE_ASCII = /[^ -~]/;
const ODD_SPACES = /[\t\u00a0\u2007\u202f]/g;
// Joiners and variation selectors stay: they are part of emoji and of several scripts.
const INVISIBLE = /[\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]/g;

// Every capture repeats the same few SGR sequences, so each change of style is parsed once. Without that, a
// screen takes about 40% longer to classify.
const MAX_REMEMBERED = 4096;
const styles = new Map<string, Style>();
const changes = new Map<Style, Map<string, Style>>();
let remembered = 0;

/** Splits the output of `capture-pane -p -e` into styled rows that hold nothing a terminal would act on. */
export function parseRows(ansi: string): Row[] {
  const lines = ansi.split('\n');
  if (lines.at(-1) === '') lines.pop();
  let style = PLAIN;
  return lines.map((line) => {
    const row: Row = { text: '', spans: [] };
    // Splitting on a pattern with one group alternates text and parameters.
    for (const [index, piece] of line.split(SGR).entries()) {
      if (index % 2 === 1) style = restyle(style, piece);
      else append(row, normalise(piece), style);
    }
    return row;
  });
}

function normalise(text: string): string {
  if (!NOT_PRINTABLE_ASCII.test(text)) return text;
  return stripControls(text).replace(ODD_SPACES, ' ').replace(INVISIBLE, '').normalize('NFC');
}

function append(row: Row, text: string, style: Style): void {
  if (text === '') return;
  row.text += text;
  const last = row.spans.at(-1);
  if (last?.style === style) last.text += text;
  else row.spans.push({ text, style });
}

function restyle(from: Style, parameters: string): Style {
  const known = changes.get(from)?.get(parameters);
  if (known) return known;
  if (++remembered > MAX_REMEMBERED) {
    styles.clear();
    changes.clear();
    remembered = 0;
  }
  const style = applySgr(from, parameters);
  const key = JSON.stringify(style);
  const shared = styles.get(key) ?? style;
  styles.set(key, shared);
  changes.set(from, (changes.get(from) ?? new Map()).set(parameters, shared));
  return shared;
}

export function isBlank(row: { text: string } | undefined): boolean {
  return row === undefined || row.text.trim() === '';
}

export function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}

/** The column after the last character that is not a space. */
export function rightEdgeOf(text = ''): number {
  return widthOf(text.trimEnd());
}

/** The style at an index into the row's text. */
export function styleAt(row: Row, index: number): Style {
  let end = 0;
  for (const span of row.spans) {
    end += span.text.length;
    if (index < end) return span.style;
  }
  return PLAIN;
}

/** The part of a row between two indices into its text. */
export function sliceRow(row: Row, from: number, to: number = row.text.length): Row {
  if (from === 0 && to === row.text.length) return row;
  let start = 0;
  const spans = row.spans.flatMap(({ text, style }) => {
    const kept = text.slice(Math.max(from - start, 0), Math.max(to - start, 0));
    start += text.length;
    return kept === '' ? [] : [{ text: kept, style }];
  });
  return { text: row.text.slice(from, to), spans };
}

/** The row up to where `margin` matches, without trailing spaces. */
export function cutMargin(row: Row, margin: RegExp | undefined): Row {
  const text = row.text.trimEnd();
  return sliceRow(row, 0, text.slice(0, margin?.exec(text)?.index).trimEnd().length);
}

/** False for a capture that lost its colours, where a placeholder has the same style as typed text. */
export function hasColours(rows: Row[]): boolean {
  return rows.some((row) =>
    row.spans.some(({ style }) => style.dim || style.fg !== null || style.bg !== null),
  );
}

/** A grey too far from black and from white to be body text in a light theme or a dark one. */
export function isGrey(colour: Colour): boolean {
  if (colour === null) return false;
  if (typeof colour === 'number')
    return [8, 59, 102, 145].includes(colour) || (colour >= 239 && colour <= 249);
  const channels = channelsOf(colour);
  const [low, high] = [Math.min(...channels), Math.max(...channels)];
  return high - low <= 24 && low >= 0x4e && high <= 0xb2;
}
