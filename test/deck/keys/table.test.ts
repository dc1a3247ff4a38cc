import { expect, test } from 'vitest';
import { MODES } from '../../../src/deck/keys/table.ts';

test.each(Object.keys(MODES))('no key in %s is hidden by an earlier one that always applies', (scope) => {
  const bindings = [...new Set([...MODES[scope].keys, ...MODES.anywhere.keys])];
  const hidden = bindings.flatMap(({ keys }, index) =>
    keys.filter((key) =>
      bindings.slice(0, index).some((earlier) => !earlier.when && earlier.keys.includes(key)),
    ),
  );
  expect(hidden).toEqual([]);
});
