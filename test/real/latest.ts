// Runs the shared cases on the newest version of each agent, and says what has changed since the pinned one.
// Usage: npm run test:latest -- [NAME...] [--list] [-t PATTERN]
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ExecaError, execa } from 'execa';
import { nameOf, type RealAgent } from './agent.ts';
import { agentsNamed } from './agents.ts';
import { install } from './install.ts';
import { npmError, type Verdict, verdictOn } from './latest-report.ts';

const CASES = ['every-agent', 'real/transcript.test', 'slow/start.test'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { list: { type: 'boolean' }, test: { type: 'string', short: 't' } },
});

async function runCases(agent: RealAgent): Promise<Verdict> {
  const folder = await mkdtemp(join(tmpdir(), 'rb-latest-'));
  const file = join(folder, 'report.json');
  const flags = ['--project=agents', '--project=slow', '--maxWorkers=1', '--passWithNoTests'];
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile=${file}`];
  try {
    await execa(
      'vitest',
      ['run', ...flags, ...reporters, ...CASES, ...(values.test ? ['-t', values.test] : [])],
      {
        env: { READBACK_TEST_AGENT: `${nameOf(agent)}@${agent.version}` },
        preferLocal: true,
        stdio: 'inherit',
        reject: false,
      },
    );
    return verdictOn(existsSync(file) ? JSON.parse(await readFile(file, 'utf8')) : { testResults: [] });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function tryNewest(pinned: RealAgent): Promise<Verdict> {
  let label = `${nameOf(pinned)} ${pinned.version}`;
  try {
    const { stdout: version } = await execa('npm', ['view', pinned.package, 'dist-tags.latest']);
    if (version === pinned.version) return { isBad: false, words: `${label} is the newest` };
    label += ` → ${version}`;
    if (values.list) return { isBad: false, words: label };
    await install({ ...pinned, version });
    const { isBad, words } = await runCases({ ...pinned, version });
    return { isBad, words: `${label}: ${words}` };
  } catch (error) {
    if (!(error instanceof ExecaError)) throw error;
    return { isBad: true, words: `${label}: not tested, since ${npmError(error)}` };
  }
}

const verdicts: Verdict[] = [];
for (const agent of agentsNamed(positionals)) verdicts.push(await tryNewest(agent));
console.log(`\n${verdicts.map(({ words }) => words).join('\n')}`);
if (verdicts.some(({ isBad }) => isBad)) process.exitCode = 1;
