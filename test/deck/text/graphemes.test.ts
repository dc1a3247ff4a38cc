import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { printable } from '../../../src/deck/text/graphemes.ts';
import { widthOf } from '../../../src/system/ansi/width.ts';

test('printable text holds nothing that a terminal would act on', () => {
  expect(printable('a\x1b]0;title\x07b\x1b[32mc\x9b2J\u202ed\r\ne')).toBe('abc2Jd e');
});

test('the deck and Ink agree on the width of printable letters and symbols', () => {
  const pairs = Array.from({ length: 0x2c00 }, (_, n) => printable(String.fromCharCode(0xa0 + n).repeat(2)));
  // Two Hangul vowels, Thai or Lao AMs, or Malayalam dot rephs join into a cluster that no word has.
  const words = pairs.filter((pair) => !/[\u1160-\u11ff\u0e33\u0eb3\u0d4e]/.test(pair));
  expect(words.filter((pair) => widthOf(pair) !== stringWidth(pair))).toEqual([]);
});
