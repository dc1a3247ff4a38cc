import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { widthOf, wrapLine } from '../../../src/deck/text/cells.ts';
import { fit, span, toAnsi } from '../../../src/deck/text/line.ts';

const text = fc.string({
  unit: fc.constantFrom('a', 'b', ' ', '界', '👩‍👩‍👧', 'e\u0301', '🇯🇵', '─', '⚡', '✓', '❤\ufe0f', 'é'),
  size: 'medium',
});

test('a fitted line takes exactly its width', () => {
  fc.assert(
    fc.property(text, text, fc.nat(40), (one, other, width) => {
      expect(stringWidth(toAnsi(fit([span(one, 'red'), span(other)], width)))).toBe(width);
    }),
  );
});

test('the short cuts for letters and symbols agree with string-width', () => {
  const pairs = Array.from({ length: 0x2c00 }, (_, n) => String.fromCharCode(0xa0 + n).repeat(2));
  expect(pairs.filter((pair) => widthOf(pair) !== stringWidth(pair))).toEqual([]);
});

test('wrapping loses nothing and overflows nothing', () => {
  fc.assert(
    fc.property(text, fc.integer({ min: 2, max: 30 }), (line, width) => {
      const rows = wrapLine(line, width);
      expect(rows.join('')).toBe(line);
      expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(width);
    }),
  );
});

test('wrapping prefers spaces', () => {
  expect(wrapLine('read the whole brief', 10)).toEqual(['read the ', 'whole ', 'brief']);
});

test('a span holds nothing that a terminal would act on', () => {
  expect(span('a\x1b]0;title\x07b\x1b[32mc\x9b2J\u202ed\r\ne').text).toBe('abcd e');
});
