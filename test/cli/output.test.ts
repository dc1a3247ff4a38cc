import { expect, test } from 'vitest';
import { truncate } from '../../src/cli/output.ts';

test.each([
  ['fits', 4, 'fits'],
  ['too long', 4, 'too…'],
  ['too long', 1, '…'],
  ['too long', 0, ''],
  ['日本語です', 6, '日本…'],
  ['a👩‍💻👩‍💻b', 5, 'a👩‍💻…'],
  ['\x1b[31mred\x1b[0m', 3, '\x1b[31mred\x1b[0m'],
  ['a \x1b[31mred word\x1b[0m b', 6, 'a \x1b[31mred…\x1b[0m'],
])('%j in %i cells is %j', (line, width, cut) => {
  expect(truncate(line, width)).toBe(cut);
});
