import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { ONE_CELL_EACH, patchInk } from '../../scripts/patch-ink.ts';

test('the short cut for symbols agrees with string-width', () => {
  const pairs = Array.from({ length: 0x3000 }, (_, code) => String.fromCharCode(code).repeat(2));
  const covered = pairs.filter((pair) => ONE_CELL_EACH.test(pair));
  expect(covered).toContain('──');
  expect(covered.filter((pair) => stringWidth(pair) !== 2)).toEqual([]);
});

test('a patch that no longer applies fails the build', () => {
  expect(() => patchInk('export default 1;', '/node_modules/ink/build/measure-text.js')).toThrow(
    'Update its patch',
  );
});
