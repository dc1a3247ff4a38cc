import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/esbuild.ts';
import { shellQuote } from '../../src/system/text.ts';
import { startFleet } from '../rig/fleet.ts';

// night.test.ts runs examples/night.toml.

test('the README shows examples/night.toml', () => {
  expect(readFileSync(join(ROOT, 'README.md'), 'utf8')).toContain(
    readFileSync(join(ROOT, 'examples/night.toml'), 'utf8'),
  );
});

test('examples/review.toml, through the library', async () => {
  const fleet = await startFleet();
  const [author] = await Promise.all([
    fleet.standIn('author', 'claude', { turns: [] }),
    fleet.standIn('reviewer-a', 'codex', { reply: 'Off by one.' }),
    fleet.standIn('reviewer-b', 'claude', { turns: [{ reply: 'No bugs.' }] }),
  ]);
  const program = `import { run } from ${JSON.stringify(join(fleet.dist, 'index.mjs'))};
    const seen = new Set();
    const { plan } = await run('examples/review.toml', { wait: true, onProgress: ({ answered }) => seen.add(answered) });
    console.log(plan.state, ...seen);`;
  const place = { cwd: ROOT, env: fleet.env, extendEnv: false };
  expect((await execa(process.execPath, ['--input-type=module', '-e', program], place)).stdout).toBe(
    'finished 0 1 2',
  );
  expect(author.received()).toEqual([
    expect.stringMatching(/## reviewer-a\n\nOff by one\.\n\n## reviewer-b\n\nNo bugs\.$/),
  ]);
});

test('examples/upkeep.toml, in a worktree', async () => {
  const fleet = await startFleet();
  const agent = fleet.unstartedStandIn('claude', { turns: [{ appends: { updated: 'yes' } }] });
  const shop = join(fleet.dir, 'shop');
  cpSync(join(ROOT, 'examples'), shop, { recursive: true });
  await execa(
    'sh',
    ['-c', 'git init -q && git -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m Begin'],
    { cwd: shop },
  );
  const file = join(shop, 'upkeep.toml');
  const toml = readFileSync(file, 'utf8')
    .replace(/(?<=command = ").*(?=")/, agent.argv.map(shellQuote).join(' '))
    .replace('npm test', 'test -f updated')
    .replace('05:00', '1h');
  writeFileSync(file, toml);

  expect((await fleet.readback(['run', file, '--dry-run'])).stdout).toContain('git worktree add');
  const { exitCode, stdout, stderr } = await fleet.readback(['run', file, '--wait']);
  expect(exitCode, stdout + stderr).toBe(0);
  expect(agent.received()).toHaveLength(2);
  expect(readFileSync(join(`${shop}.worktrees`, 'upkeep/updated'), 'utf8')).toBe('yes');
});
