import { stripControls } from '../../system/text.ts';

const segmenter = new Intl.Segmenter();
// Segmenting costs time in proportion to the whole string, so it is given only this much around a point.
const LONGEST_GRAPHEME = 64;

export function graphemeAfter(text: string, offset: number): string {
  return segmenter.segment(text.slice(offset, offset + LONGEST_GRAPHEME)).containing(0)?.segment ?? '';
}

export function graphemeBefore(text: string, offset: number): string {
  const tail = text.slice(Math.max(offset - LONGEST_GRAPHEME, 0), offset);
  return segmenter.segment(tail).containing(tail.length - 1)?.segment ?? '';
}

function graphemesOf(text: string): string[] {
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

/** How the deck draws a tab. */
export const TAB = '    ';

const PLAIN_ASCII = /^[ -~]*$/;
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Format}\p{Mn}\p{Me}]/u;
const ALL_INVISIBLE = new RegExp(`^${INVISIBLE.source}+$`, 'u');

/** Ink gives a cell to a lone zero-width space or accent, and a terminal does not, so the border would shift. */
function dropInvisible(text: string): string {
  if (!INVISIBLE.test(text)) return text;
  return graphemesOf(text)
    .filter((grapheme) => !ALL_INVISIBLE.test(grapheme))
    .join('');
}

/** Text for one row of the deck: no escape sequence, tab or line break, and nothing of zero width. */
export function printable(text: string): string {
  if (PLAIN_ASCII.test(text)) return text;
  return dropInvisible(
    stripControls(text)
      .replaceAll('\t', TAB)
      .replace(/[\n\u2028\u2029]/g, ' '),
  );
}
