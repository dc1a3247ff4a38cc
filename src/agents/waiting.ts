import { type Entry, markStandsOut } from './history.ts';
import type { HistoryShape } from './profile.ts';
import { waitingText } from './widgets.ts';

interface Context {
  /** A turn is running. */
  working: boolean;
  /** Something else says that messages wait, or a dialog hides the tag that would. */
  suspected: boolean;
}

/**
 * Parts echoes from waiting messages that are drawn like them. Only the last of several may bear the tag, so
 * the doubt spreads upwards, to the first entry whose colours prove it an echo: a doubt must never turn green.
 */
export function splitWaiting(
  entries: Entry[],
  { waiting, user }: HistoryShape,
  { working, suspected }: Context,
): { taken: Entry[]; queue: string[] } {
  if (!waiting) return { taken: entries, queue: [] };
  const taken: Entry[] = [];
  const queue: string[] = [];
  let doubt = suspected && waiting.unreliable === true;
  let tagBelow = false;
  let tagSeen = false;
  for (const [at, entry] of [...entries.entries()].reverse()) {
    const counts = working || (waiting.unreliable && taken.length === 0);
    const tagAt = counts ? entry.rows.findIndex((row) => waiting.tag.test(row.text)) : -1;
    if (tagAt === 0) {
      tagBelow = true;
      continue;
    }
    const text = waitingText(entry.lines.slice(0, tagAt > 0 ? tagAt : undefined), waiting.trim);
    const suffixAt = counts && waiting.suffix ? text.search(waiting.suffix) : -1;
    const tagged = (tagBelow || tagAt > 0 || suffixAt >= 0) && entry.opens !== 'other';
    const proven = entry.opens !== 'user' || entry.rows.slice(0, 1).some((row) => markStandsOut(row, user));
    tagSeen ||= tagged;
    const beganTurn = !tagSeen && entries[at - 1]?.rows.some((row) => waiting.turnEnd?.test(row.text));
    doubt = tagged || (doubt && !proven && !beganTurn);
    tagBelow = false;
    if (doubt) queue.push(suffixAt < 0 ? text : text.slice(0, suffixAt).trimEnd());
    else taken.push(entry);
  }
  return { taken: taken.reverse(), queue: queue.reverse() };
}
