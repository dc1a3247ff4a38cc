import type { Row } from '../system/ansi/rows.ts';

const BORDERS = /[\u2500-\u259f\u2800-\u28ff]/g;

/** The row where the lowest dialog starts, or -1. */
export function findDialog(rows: Row[], top: RegExp): number {
  const last = rows.findLastIndex((row) => top.test(row.text));
  return last < 0 ? -1 : rows.findLastIndex((row, at) => at < last && !top.test(row.text)) + 1;
}

/** What a dialog asks: its first question, which may wrap, or else its heading. */
export function questionOf(lines: string[]): string | null {
  const words = lines.map((line) => line.replace(BORDERS, ' ').replace(/\s+/g, ' ').trim());
  const at = words.findIndex((line) => /[\w'"`)\]]\?( |$)|？$/.test(line));
  if (at < 0) return words.find((line) => /\p{L}{2}/u.test(line)) ?? null;
  const start = words.findLastIndex(
    (line, index) => index <= at && !(/^\p{Ll}/u.test(line) && words[index - 1]),
  );
  return words
    .slice(start, at + 1)
    .join(' ')
    .replace(/(?<=\S\?) .*/, '');
}
