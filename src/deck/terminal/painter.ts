import type { Point } from '../geometry.ts';

const BEGIN_UPDATE = '\x1b[?2026h';
const END_UPDATE = '\x1b[?2026l';
const HIDE_CURSOR = '\x1b[?25l';
const SHOW_CURSOR = '\x1b[?25h';
const ERASE_ROW = '\x1b[0m\x1b[2K';
const STYLE = /\x1b\[([\d;]+)m/g;
/** One code of a style. A colour from the palette, or by its channels, runs over several numbers. */
const CODE = /[34]8;5;\d+|[34]8;2(?:;\d+){3}|\d+/g;
const COLOUR = /^(?:[349]\d|10\d)\b/;

function moveTo({ x, y }: Point): string {
  return `\x1b[${y + 1};${x + 1}H`;
}

export interface Picture {
  rows: readonly string[];
  cursor: Point | null;
}

export const BLANK: Picture = { rows: [], cursor: null };

export function withoutColour(frame: string): string {
  return frame.replace(STYLE, (_, codes: string) => {
    const kept = codes.match(CODE)?.filter((code) => !COLOUR.test(code));
    return kept?.length ? `\x1b[${kept.join(';')}m` : '';
  });
}

/** What to write to turn one picture into the next: the rows that differ, as one update, or nothing. */
export function repaint(before: Picture, after: Picture): string {
  const rows = after.rows
    .map((row, y) => (row === before.rows[y] ? '' : moveTo({ x: 0, y }) + ERASE_ROW + row))
    .join('');
  if (!rows && before.cursor?.x === after.cursor?.x && before.cursor?.y === after.cursor?.y) return '';
  const cursor = after.cursor ? moveTo(after.cursor) + SHOW_CURSOR : '';
  return BEGIN_UPDATE + HIDE_CURSOR + rows + cursor + END_UPDATE;
}
