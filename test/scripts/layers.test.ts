import { expect, test } from 'vitest';
import { wrongImports } from '../../scripts/layers.ts';

test.each([
  ['src/send/driver.ts', "import { run } from '../hosts/ssh.ts';", 'above'],
  ['src/send/driver.ts', "const ssh = await import('../hosts/ssh.ts');", 'above'],
  ['src/message/reduce.ts', "import type { Ledger } from '../ledger/ledger.ts';", 'above'],
  ['src/message/reduce.ts', "type Ledger = typeof import('../ledger/ledger.ts');", 'above'],
  ['src/time.ts', "export { oneLine } from './screen/plain.ts';", 'above'],
  ['src/cli/main.ts', "import { Ledger } from '../ledger/ledger.ts';", 'Call the API'],
  ['components/run.tsx', "import { Tmux } from '../src/tmux/tmux.ts';", 'Call the API'],
  ['src/delivery/core.ts', '', 'no layer'],
])('%s may not hold %j', (file, source, why) => {
  expect(wrongImports(file, source)).toEqual([expect.stringContaining(why)]);
});

test('imports within a folder, and down the list, pass', () => {
  const source =
    "import './lease.ts'; import { a } from '../ledger/ledger.ts'; import { b } from '../time.ts';";
  expect(wrongImports('src/send/driver.ts', source)).toEqual([]);
});
