import { rowKey } from '../agents/echoes.ts';
import type { HistoryRow } from '../agents/reading.ts';
import type { Tick } from '../system/clock.ts';
import { withoutEllipsis, withoutWhitespace } from '../system/text.ts';

/** What an agent draws in place of the rest of a long message, such as "… +22 lines". */
const LINE_COUNT_ROW = /^\(?(…|\.\.\.|⋮)(\+?\d+\p{L}{0,8})?\)?$/u;

/** The conversation as it stood at one moment. Nothing on it can be a later message's echo. */
export interface Baseline {
  tick: Tick;
  rows: HistoryRow[];
}

/** A pane may show a password or a key. So of all its rows, only those that are part of `text` are stored as they are. */
export function redacted({ tick, rows }: Baseline, text: string): Baseline {
  const whole = withoutWhitespace(text);
  const redact = (row: HistoryRow): HistoryRow => {
    const compact = withoutWhitespace(row.text);
    const isOurs = whole.includes(withoutEllipsis(compact)) || LINE_COUNT_ROW.test(compact);
    return isOurs ? row : { text: rowKey(compact), opens: row.opens };
  };
  return { tick, rows: rows.map(redact) };
}
