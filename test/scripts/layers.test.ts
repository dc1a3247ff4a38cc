import { expect, test } from 'vitest';
import { importCircles, wrongImports } from '../../scripts/layers.ts';

test.each([
  ['src/delivery/driver.ts', "import { run } from '../machines/ssh.ts';", 'above'],
  ['src/delivery/driver.ts', "const ssh = await import('../machines/ssh.ts');", 'above'],
  ['src/turns/judge.ts', "import type { Ledger } from '../ledger/ledger.ts';", 'above'],
  ['src/turns/judge.ts', "type Ledger = typeof import('../ledger/ledger.ts');", 'above'],
  ['src/system/time.ts', "export { classify } from '../agents/classify.ts';", 'above'],
  ['src/cli/main.ts', "import { Ledger } from '../ledger/ledger.ts';", 'Call the API'],
  ['components/run.tsx', "import { Tmux } from '../src/system/tmux/tmux.ts';", 'Call the API'],
  ['src/sending/core.ts', '', 'no layer'],
])('%s may not hold %j', (file, source, why) => {
  expect(wrongImports(file, source)).toEqual([expect.stringContaining(why)]);
});

test('imports within a folder, and down the list, pass', () => {
  const source =
    "import './lease.ts'; import { a } from '../ledger/ledger.ts'; import { b } from '../system/time.ts';";
  expect(wrongImports('src/delivery/driver.ts', source)).toEqual([]);
});

test('a circle is found, even one that a type import closes', () => {
  const sources = new Map([
    ['src/a.ts', "import { b } from './b.ts'; import { c } from './c.ts';"],
    ['src/b.ts', "import { c } from './c.ts';"],
    ['src/c.ts', ''],
  ]);
  expect(importCircles(sources)).toEqual([]);
  sources.set('src/c.ts', "import type { B } from './b.ts';");
  expect(importCircles(sources)).toEqual([expect.stringContaining('src/b.ts → src/c.ts → src/b.ts')]);
});
