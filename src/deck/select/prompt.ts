import { widthOf } from '../../system/ansi/width.ts';
import type { DeckState } from '../store/state.ts';
import { graphemeAfter } from '../text/graphemes.ts';

/** The border and a space, on each side. */
export const PROMPT_INSET = 2;

/** As much of the end of the answer as fits, since that is where the cursor is. */
export function promptTail({ prompt, size }: DeckState): string {
  const room = Math.max(size.width - 2 * PROMPT_INSET, 0);
  let tail = prompt.text;
  while (widthOf(tail) > room) tail = tail.slice(graphemeAfter(tail, 0).length);
  return tail;
}
