import { cutMargin, indentOf, styleAt } from '../system/ansi/row-text.ts';
import type { Entry } from './history.ts';
import type { HistoryShape, NoticeShape } from './profile.ts';

/**
 * Without its mark, a reply that opens with "Blocked by hook" reads as Codex's own notice. So an entry that has a
 * failure's words but not a notice's look is given with its mark and an indent, and no failure matches it.
 */
export function markLookalikes(entries: Entry[], shape: HistoryShape, working: boolean): Entry[] {
  const { failures, notices, clock } = shape;
  if (notices.length === 0) return entries;
  return withCause(entries, shape, working).map((entry, at, joined) => {
    const [[row], [text = '', ...rest]] = [entry.rows, entry.lines];
    if (!row || entry.opens !== 'other' || !failures.some(({ match }) => match.test(text))) return entry;
    const isNotice = !clock?.test(row.text) && notices.some((notice) => fits(notice, joined, at, working));
    return isNotice ? entry : { ...entry, lines: [` ${cutMargin(row, clock).text.trim()}`, ...rest] };
  });
}

/** opencode draws the error of a failed compaction like an echo, between the prompt and the notice. */
function withCause(entries: Entry[], { failures, notices }: HistoryShape, working: boolean): Entry[] {
  const [cause, notice] = entries.slice(-2);
  const isPair =
    cause?.opens === 'user' &&
    notice?.opens === 'other' &&
    failures.some(({ match }) => match.test(notice.lines[0] ?? '')) &&
    notices.some((shape) => shape.causeAbove && fits(shape, entries, entries.length - 1, working));
  if (!isPair) return entries;
  const both = { rows: [...notice.rows, ...cause.rows], lines: [...notice.lines, ...cause.lines] };
  return [...entries.slice(0, -2), { ...notice, ...both }];
}

function fits(
  { match, between, only: { notDim, afterEcho, last } = {} }: NoticeShape,
  entries: Entry[],
  at: number,
  working: boolean,
): boolean {
  const hasMark = ({ rows: [row] }: Entry): boolean =>
    row !== undefined && match.test(row.text) && !(notDim && styleAt(row, indentOf(row.text)).dim);
  const above = entries
    .slice(0, at)
    .findLast(({ opens, lines }) => opens === 'user' || !between?.test(lines[0] ?? ''));
  if (afterEcho && above?.opens !== 'user') return false;
  return last ? !working && entries.slice(at).every(hasMark) : entries.slice(at, at + 1).every(hasMark);
}
