import { type Entry, markHasOwnColour } from './history.ts';
import type { HistoryShape } from './profile.ts';
import { waitingText } from './widgets.ts';

interface Context {
  /** A turn is running. */
  working: boolean;
  /** Something else says that messages wait, or a dialog hides the tag that would. */
  suspected: boolean;
}

/**
 * Separates echoes from waiting messages that are drawn like them. With three waiting, only the last may have the
 * tag. So those above it count as waiting too, up to one whose colours prove it an echo: else they would turn green.
 */
export function splitWaiting(
  entries: Entry[],
  { waiting, echo }: HistoryShape,
  { working, suspected }: Context,
): { taken: Entry[]; queue: string[] } {
  if (!waiting) return { taken: entries, queue: [] };
  const taken: Entry[] = [];
  const queue: string[] = [];
  const canLoseTag = waiting.turnEnd !== undefined;
  let mayBeWaiting = suspected && canLoseTag;
  let tagBelow = false;
  let tagSeen = false;
  for (const [at, entry] of [...entries.entries()].reverse()) {
    const counts = working || (canLoseTag && taken.length === 0);
    const tagAt = counts ? entry.rows.findIndex((row) => waiting.tag.test(row.text)) : -1;
    if (tagAt === 0) {
      tagBelow = true;
      continue;
    }
    const text = waitingText(entry.lines.slice(0, tagAt > 0 ? tagAt : undefined), waiting.trim);
    const suffixAt = counts && waiting.suffix ? text.search(waiting.suffix) : -1;
    const tagged = (tagBelow || tagAt > 0 || suffixAt >= 0) && entry.opens !== 'other';
    const proven =
      entry.opens !== 'user' || entry.rows.slice(0, 1).some((row) => markHasOwnColour(row, echo));
    tagSeen ||= tagged;
    const beganTurn = !tagSeen && entries[at - 1]?.rows.some((row) => waiting.turnEnd?.test(row.text));
    mayBeWaiting = tagged || (mayBeWaiting && !proven && !beganTurn);
    tagBelow = false;
    if (mayBeWaiting) queue.push(suffixAt < 0 ? text : text.slice(0, suffixAt).trimEnd());
    else taken.push(entry);
  }
  return { taken: taken.reverse(), queue: queue.reverse() };
}
