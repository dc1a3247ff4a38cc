import { graphemeBefore } from '../text/graphemes.ts';
import { lineEnd, lineStart } from './buffer.ts';

/** A line, or a part of a huge one, that is wrapped by itself. */
export interface Block {
  start: number;
  end: number;
  /** Its line goes on in the next block. */
  continues: boolean;
}

const BLOCK_LENGTH = 4000;
const LONGEST_WORD = 100;

/** The nearest place at or before `offset` where a row may end: after a space, or else between graphemes. */
function breakNear(text: string, offset: number): number {
  const space = text.slice(offset - LONGEST_WORD, offset).lastIndexOf(' ');
  if (space !== -1) return offset - LONGEST_WORD + space + 1;
  const after = offset + ((text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1);
  return after - graphemeBefore(text, after).length;
}

/**
 * The block that holds an offset. Its edges do not depend on the offset, so rows stay put as the cursor
 * moves.
 */
export function blockAt(text: string, cursor: number): Block {
  const [first, last] = [lineStart({ text, cursor }), lineEnd({ text, cursor })];
  const count = Math.max(Math.ceil((last - first) / BLOCK_LENGTH), 1);
  const edge = (index: number): number => {
    if (index === 0) return first;
    return index < count ? breakNear(text, first + index * BLOCK_LENGTH) : last;
  };
  const guess = Math.floor((cursor - first) / BLOCK_LENGTH);
  const index = Math.min(edge(guess + 1) <= cursor ? guess + 1 : guess, count - 1);
  return { start: edge(index), end: edge(index + 1), continues: index < count - 1 };
}

export function blockBefore(text: string, { start }: Block): Block | null {
  return start > 0 ? blockAt(text, start - 1) : null;
}

export function blockAfter(text: string, { end, continues }: Block): Block | null {
  return end < text.length ? blockAt(text, continues ? end : end + '\n'.length) : null;
}
