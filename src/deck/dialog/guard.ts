/** One read from the terminal. Times are on the monotonic clock. */
export interface Stroke {
  at: number;
  /** The key's name. Null for a paste, the mouse, or several keys that came together. */
  key: string | null;
  /** It came in the agent list, and could be part of a word that was meant for the composer. */
  isText: boolean;
}

export type Objection = 'not-alone' | 'repeated' | 'after-another' | 'before-another' | 'unseen';

/** How long a dialog must have been on show, with no other key, before a key may answer it. */
export const SHOWN_MS = 500;
/** How long the key then waits, in case it is the first letter of a word. */
export const QUIET_MS = 250;
/** How long after an answer the deck waits for another key, or the agent's next question, before it moves on. */
export const MOVE_ON_MS = 1500;
/** A held key starts to repeat after as much as 660 ms, and may be let go after just one repeat. */
const REPEAT_MS = 750;
/** The keys that lead to a blocked agent, and so may come just before `t`. */
const MOVING_KEYS = ['j', 'k', 'n'];

/** The strokes that can still matter, with one more. */
export function withStroke(strokes: Stroke[], stroke: Stroke): Stroke[] {
  return [...strokes.filter(({ at }) => stroke.at - at < REPEAT_MS), stroke];
}

/**
 * Why a key may not answer the dialog that has been on show, whole and without a break, since `shownSince`. It is
 * asked when the key comes, and again after `QUIET_MS`. The key acts only if both give null.
 */
export function objectionToAnswer(
  stroke: Stroke,
  strokes: Stroke[],
  shownSince: number | null,
): Objection | null {
  if (stroke.key === null) return 'not-alone';
  if (strokes.at(-1) !== stroke) return 'before-another';
  const earlier = strokes.slice(0, -1);
  if (earlier.some(({ key, at }) => key === stroke.key && stroke.at - at < REPEAT_MS)) return 'repeated';
  if (earlier.some(({ at }) => stroke.at - at < SHOWN_MS)) return 'after-another';
  return shownSince === null || stroke.at - shownSince < SHOWN_MS ? 'unseen' : null;
}

/** The same, at checkboxes. There the digits before a key only tick, and may come as fast as they like. */
export function objectionAfterTicks(
  stroke: Stroke,
  strokes: Stroke[],
  shownSince: number | null,
): Objection | null {
  const others = strokes.filter((each) => each.at >= stroke.at || !/^\d$/.test(each.key ?? ''));
  return objectionToAnswer(stroke, others, shownSince);
}

/** Why a `t` may not start typing at a dialog. After the `t` of "try", the `y` would go to the pane and answer it. */
export function objectionToTyping(stroke: Stroke, strokes: Stroke[]): Objection | null {
  if (stroke.key === null) return 'not-alone';
  if (strokes.at(-1) !== stroke) return 'before-another';
  const isInWord = ({ key, isText }: Stroke): boolean => isText && !MOVING_KEYS.includes(key ?? '');
  return strokes.slice(0, -1).some(isInWord) ? 'after-another' : null;
}
