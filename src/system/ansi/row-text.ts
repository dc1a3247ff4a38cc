import type { Row } from './rows.ts';
import { type Colour, channelsOf, PLAIN, type Style } from './style.ts';
import { widthOf } from './width.ts';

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
