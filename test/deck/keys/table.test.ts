import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../../scripts/esbuild.ts';
import { MODES } from '../../../src/deck/keys/table.ts';
import { movement } from '../../../src/deck/shared/mode.ts';

test.each(Object.keys(MODES))('no key in %s is hidden by an earlier one that always applies', (scope) => {
  const bindings = [...new Set([...MODES[scope].keys, ...MODES.anywhere.keys])];
  const hidden = bindings.flatMap(({ keys }, index) =>
    keys.filter((key) =>
      bindings.slice(0, index).some((earlier) => !earlier.when && earlier.keys.includes(key)),
    ),
  );
  expect(hidden).toEqual([]);
});

test('docs/reference/keys.md is the key table (vitest -u writes it)', async () => {
  const moves = movement('agents', '', () => {});
  const isMove = ({ keys, help }) => moves.some((move) => move.help === help && `${move.keys}` === `${keys}`);
  const section = (title, bindings, lead = '') => {
    const rows = bindings.map(
      ({ keys, help }) => `| ${keys.map((key) => `\`${key}\``).join(' ')} | ${help} |`,
    );
    return `## ${title}\n\n${lead}| key | does |\n|---|---|\n${rows.join('\n')}\n`;
  };
  const sections = Object.values(MODES).map(({ title, keys }) =>
    keys.filter(isMove).length === moves.length
      ? section(
          title,
          keys.filter((binding) => !isMove(binding)),
          'The keys for [moving](#moving), and:\n\n',
        )
      : section(title, keys),
  );
  const page = ["# The deck's keys\n", section('Moving', moves), ...sections].join('\n');
  await expect(page).toMatchFileSnapshot(join(ROOT, 'docs/reference/keys.md'));
});
