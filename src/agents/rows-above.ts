import type { Row } from '../system/ansi/rows.ts';

/** Whether the rows that end just before `end` fit these patterns, one each. Null stands for any rows. */
export function fitsAbove(rows: Row[], end: number, patterns: (RegExp | null)[]): boolean {
  const lowest = patterns.at(-1);
  if (lowest === undefined) return true;
  const rest = patterns.slice(0, -1);
  if (lowest === null) return rows.slice(0, end + 1).some((_, at) => fitsAbove(rows, at, rest));
  const row = rows[end - 1];
  return row !== undefined && lowest.test(row.text.trimEnd()) && fitsAbove(rows, end - 1, rest);
}
