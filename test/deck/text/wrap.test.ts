import fc from 'fast-check';
import { expect, test } from 'vitest';
import { printable } from '../../../src/deck/text/graphemes.ts';
import { wrapLine } from '../../../src/deck/text/wrap.ts';
import { widthOf } from '../../../src/system/ansi/width.ts';
import { MIXED_TEXT } from '../fixtures.ts';

test('wrapping loses nothing and overflows nothing', () => {
  fc.assert(
    fc.property(MIXED_TEXT, fc.integer({ min: 2, max: 30 }), (line, width) => {
      const rows = wrapLine(line, width);
      expect(rows.join('')).toBe(line);
      expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(width);
    }),
  );
});

test('wrapping prefers spaces', () => {
  expect(wrapLine('read the whole brief', 10)).toEqual(['read the ', 'whole ', 'brief']);
});

test('a tab takes the four cells that it is drawn in', () => {
  expect(wrapLine('a\tbcdefgh\t\tij', 8).map(printable)).toEqual(['a    bcd', 'efgh    ', '    ij']);
});
