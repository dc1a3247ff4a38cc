import type { HistoryRow } from '../../agents/reading.ts';
import { findEchoes, linesOf } from '../../message/evidence/screen/echoes.ts';

/** The rows below the last echo of `text`. Undefined where no echo of it shows. */
export function rowsAfterEcho(history: HistoryRow[], text: string): HistoryRow[] | undefined {
  const echo = findEchoes(linesOf(history), text).at(-1);
  if (!echo) return undefined;
  const filled = history.flatMap((row, index) => (linesOf([row]).length > 0 ? [index] : []));
  return history.slice(filled[echo.end] ?? history.length);
}

/** The rows of the last answer, for an agent that marks its echoes. Undefined where no echo shows. */
export function rowsAfterMark(history: HistoryRow[]): HistoryRow[] | undefined {
  const mark = history.findLastIndex(({ opens }) => opens === 'user');
  if (mark < 0) return undefined;
  const below = history.slice(mark + 1);
  const opening = below.findIndex(({ opens }) => opens !== null);
  // An agent that gives its answer no mark leaves only a blank row above it.
  const start = opening >= 0 ? opening : below.findIndex(({ text }) => text.trim() === '');
  return start >= 0 ? below.slice(start) : (rowsAfterMark(history.slice(0, mark)) ?? []);
}

export function textOf(rows: HistoryRow[]): string {
  return rows
    .map(({ text }) => text.trimEnd())
    .join('\n')
    .replace(/^\n+|\n+$/g, '');
}
