import { readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { fromCondaForge } from '../test/rig/cache.ts';
import { ROOT } from './esbuild.ts';

/** The two corners of what readback supports. `ps` is how it lists processes on macOS. */
const LEGS = {
  oldest: { packages: ['tmux=3.2a', 'nodejs=20.19'], env: { READBACK_PROCESSES: 'ps' } },
  newest: { packages: ['tmux', 'nodejs=24'], env: {} },
};

/** Filters for vitest: the tests whose result can depend on tmux, Node or the process table. */
const TESTS = [
  'test/system/tmux/',
  'test/system/processes/',
  'test/delivery/deliver',
  'test/delivery/mishaps',
  'test/delivery/crashes',
  'test/delivery/actions',
  'test/courier/courier',
  'test/demo/demo',
  'test/deck/deck',
  'test/deck/visit',
  'test/deck/acting',
  'test/api/doctor',
];

const [only, ...filters] = process.argv.slice(2);
const legs = Object.entries(LEGS).filter(([name]) => !only || name === only);
if (legs.length === 0) {
  console.error(`usage: npm run test:matrix -- [${Object.keys(LEGS).join('|')} [TEST...]]`);
  process.exit(2);
}

// vitest ignores a filter that matches nothing, so a test that has moved would silently drop out.
const files = readdirSync(join(ROOT, 'test'), { recursive: true }).map((path) => `test/${path}`);
const lost = TESTS.filter((filter) => !files.some((file) => file.startsWith(filter)));
if (lost.length > 0)
  giveUp(new Error(`No test matches ${lost.join(', ')}. Mend TESTS in scripts/matrix.ts.`));

for (const [name, { packages, env }] of legs) {
  const folders = [];
  for (const spec of packages) folders.push(await fromCondaForge(spec).catch(giveUp));
  const run = execa({ cwd: ROOT, env: { ...env, PATH: [...folders, process.env.PATH].join(delimiter) } });

  const [tmux, node] = await Promise.all([run`tmux -V`, run`node --version`]);
  console.log(`\n${name}: ${tmux.stdout}, Node ${node.stdout}`);
  const vitest = run({ stdio: 'inherit', reject: false });
  const tests = filters.length > 0 ? filters : TESTS;
  const { failed } = await vitest`node node_modules/vitest/vitest.mjs run --project core ${tests}`;
  if (failed) process.exitCode = 1;
}

function giveUp({ message }: Error): never {
  console.error(message);
  process.exit(1);
}
