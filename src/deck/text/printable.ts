import { stripControls } from '../../screen/plain.ts';
import { dropInvisible, TAB } from './cells.ts';

const PLAIN_ASCII = /^[ -~]*$/;

/** Text for one row of the deck: no escape sequence, tab or line break, and nothing of zero width. */
export function printable(text: string): string {
  if (PLAIN_ASCII.test(text)) return text;
  return dropInvisible(
    stripControls(text)
      .replaceAll('\t', TAB)
      .replace(/[\n\u2028\u2029]/g, ' '),
  );
}
