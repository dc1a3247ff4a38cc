import type { Point } from '../geometry.ts';

const BEGIN_UPDATE = '\x1b[?2026h';
const END_UPDATE = '\x1b[?2026l';
const HIDE_CURSOR = '\x1b[?25l';
const SHOW_CURSOR = '\x1b[?25h';
const ERASE_ROW = '\x1b[0m\x1b[2K';
// Ink gives each attribute a sequence of its own.
const COLOUR = /\x1b\[(?:[349]\d|10\d)(?:;\d+)*m/g;

function moveTo({ x, y }: Point): string {
  return `\x1b[${y + 1};${x + 1}H`;
}

export interface Picture {
  rows: readonly string[];
  cursor: Point | null;
}

export const BLANK: Picture = { rows: [], cursor: null };

export function withoutColour(frame: string): string {
  return frame.replace(COLOUR, '');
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
