import { type Echo, findEchoes, type Line } from '../../agents/echoes.ts';
import { groupBy } from '../../system/collections.ts';

/** The last lines of a conversation may still be rewritten: a reply in mid-stream, a tool's progress. */
const UNSETTLED_LINES = 3;
/** Fewer lines in common than this may be chance. */
const FIRM_OVERLAP = 3;

interface Alignment {
  /** Lines of the later screen above this one were there before, or come from further back. */
  boundary: number;
  overlap: number;
  /** Lines of the earlier screen from this one on did not match. */
  matchedTo: number;
}

/**
 * The echoes of a text on the `after` screen that cannot be old ones. Counting is not enough: an old echo can
 * scroll off as the new one appears, or come back into view when the box shrinks.
 */
export function newEchoes(before: Line[], after: Line[], text: string): Echo[] {
  const old = findEchoes(before, text);
  const echoes = findEchoes(after, text);
  const alignment = align(before, after);
  if (alignment && old.every(({ end }) => end <= alignment.matchedTo)) {
    const isFirm = old.length === 0 || alignment.overlap >= Math.min(FIRM_OVERLAP, before.length);
    if (isFirm) return echoes.filter(({ end }) => end > alignment.boundary);
  }
  const top = indexOfRun(after, before.slice(0, FIRM_OVERLAP));
  return echoes.filter(({ end }) => end > top).slice(old.length);
}

/** The lines of the `after` screen that the earlier one did not have. */
export function newLines(before: Line[], after: Line[]): Line[] {
  const boundary = align(before, after)?.boundary;
  if (boundary !== undefined) return after.slice(boundary);
  // Qwen Code redraws its banner when it first scrolls. A second refusal below it has the words of the first.
  const old = groupBy(before, ({ key }) => key);
  return after.filter(({ key }) => !old.get(key)?.pop());
}

/** Whether the later screen still shows where the earlier one ended. */
export function continues(before: Line[], after: Line[]): boolean {
  return before.length === 0 || align(before, after) !== undefined;
}

/** Of all the ways in which `before` could have scrolled into `after`, the one that leaves the least new. */
function align(before: Line[], after: Line[]): Alignment | undefined {
  let best: Alignment | undefined;
  for (let scrolled = before.length - after.length; scrolled < before.length; scrolled++) {
    const from = Math.max(scrolled, 0);
    let matchedTo = from;
    while (matchedTo < before.length && before[matchedTo]?.key === after[matchedTo - scrolled]?.key)
      matchedTo++;
    // Lines are rewritten where they stand; they do not vanish, or change as the view moves back.
    const slack = scrolled >= 0 && before.length - scrolled <= after.length ? UNSETTLED_LINES : 0;
    const boundary = matchedTo - scrolled;
    if (matchedTo > from && before.length - matchedTo <= slack && boundary > (best?.boundary ?? 0)) {
      best = { boundary, overlap: matchedTo - from, matchedTo };
    }
  }
  return best;
}

function indexOfRun(lines: Line[], run: Line[]): number {
  if (run.length === 0) return -1;
  return lines.findIndex((_, start) => run.every((line, offset) => line.key === lines[start + offset]?.key));
}
