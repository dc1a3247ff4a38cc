import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../../scripts/bundle.ts';
import { helpRows, KEY_TABLE } from '../../../src/deck/keys/table.ts';

test.each(Object.keys(KEY_TABLE))('no key in %s is hidden by an earlier one that always applies', (scope) => {
  const bindings = [...new Set([...KEY_TABLE[scope], ...KEY_TABLE.anywhere])];
  const hidden = bindings.flatMap(({ keys }, index) =>
    keys.filter((key) =>
      bindings.slice(0, index).some((earlier) => !earlier.when && earlier.keys.includes(key)),
    ),
  );
  expect(hidden).toEqual([]);
});

test('docs/keys.md is the key table (vitest -u writes it)', async () => {
  const path = join(ROOT, 'docs/keys.md');
  const rows = helpRows().map((row) => {
    if (!row) return '';
    if ('title' in row) return `## ${row.title}\n\n| key | does |\n|---|---|`;
    return `| ${row.keys.map((key) => `\`${key}\``).join(' ')} | ${row.help} |`;
  });
  await expect(`# The deck's keys\n\n${rows.join('\n')}\n`).toMatchFileSnapshot(path);
});
