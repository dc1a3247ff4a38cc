import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/esbuild.ts';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import { descendantsOf, liveProcesses } from '../rig/processes.ts';

/** A copy of the build, whose demo runs on stand-ins that log what they receive. */
function withLoggingStandIns({ dir, dist }: Fleet) {
  const copy = join(dir, 'dist');
  cpSync(dist, copy, { recursive: true });
  cpSync(process.env.READBACK_TEST_STAND_IN, join(copy, 'stand-in.cjs'));
  symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
  return copy;
}

/** The demo in a pane of a test server, under a shell that prints its exit code. */
async function startDemo({ insideTmux = true, logging = false } = {}) {
  const fleet = await startFleet();
  // The demo's own tmux server would outlive a failed test.
  fleet.adoptProcessesOf(fleet.env.HOME);
  const { TMPDIR } = fleet.env;
  const dist = logging ? withLoggingStandIns(fleet) : fleet.dist;
  const command = [process.execPath, join(dist, 'readback.js'), 'demo'];
  const script = `${insideTmux ? '' : 'unset TMUX TMUX_PANE; '}"$@"; echo "exit code $?"; exec cat`;
  const deck = await fleet.open('deck', ['sh', '-c', script, 'sh', ...command], { width: 120, height: 40 });
  await deck.shows(/mgr-web .*scrolled/);

  const [pid] = descendantsOf(Number(await deck.fact('pane_pid')));
  const folder = join(
    TMPDIR,
    readdirSync(TMPDIR).find((name) => name.startsWith('readback-demo-')),
  );
  const env = { READBACK_HOME: join(folder, 'state') };
  return {
    deck,
    pid,
    readback: (...args: string[]) => fleet.readback(['-S', join(folder, 'tmux'), ...args, '--json'], { env }),
    logOf: (name: string) => readFileSync(join(folder, name, 'log.jsonl'), 'utf8'),
    pressEnter: (name: string) =>
      execa('tmux', ['-S', join(folder, 'tmux'), 'send-keys', '-t', `=${name}:`, 'Enter']),
    leftovers: async () => [
      ...readdirSync(TMPDIR).filter((name) => name.startsWith('readback-demo-')),
      ...(await liveProcesses()).filter(({ args }) => args.includes(folder)).map(({ args }) => args),
    ],
  };
}

test('each stand-in shows its case, and q leaves nothing behind', async () => {
  const { deck, readback, logOf, pressEnter, leftovers } = await startDemo({ logging: true });
  await deck.shows(/docs +delivered · answered .*→ Changelog updated/);
  await deck.shows(/review +delivered · failed .*out of credit/);
  expect((await readback('ls')).json).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: 'mgr-api', repository: 'shop-api', branch: 'refunds' }),
      expect.objectContaining({ name: 'mgr-ops', repository: 'infra', dialog: expect.any(Object) }),
    ]),
  );

  const send = async (name: string, text: string) => (await readback('send', name, text)).json[0];
  const queued = await send('mgr-qa', 'Report by six');
  const sending = send('mgr-api', 'word '.repeat(200).trim());
  // The test makes the second press: a sender presses Cursor again only if it was never stalled for a second.
  await expect.poll(() => logOf('mgr-api')).toContain('"enter-swallowed"');
  await pressEnter('mgr-api');
  const folded = await sending;
  expect((await readback('receipt', folded.id, '--wait', '30s')).json).toMatchObject([
    { status: 'delivered' },
  ]);
  expect(logOf('mgr-api').match(/"(enter-swallowed|submitted)"/g)).toEqual([
    '"enter-swallowed"',
    '"submitted"',
  ]);
  for (const name of ['mgr-db', 'mgr-ops', 'mgr-web']) {
    expect(await send(name, 'Report by six')).toMatchObject({ status: 'inbox', typed: false });
    expect(logOf(name)).not.toContain('"input"');
  }
  expect((await readback('receipt', queued.id, '--wait', '30s')).exitCode).toBe(0);
  expect(logOf('mgr-qa').match(/"(submitted|taken)"/g)).toHaveLength(1);

  await deck.shows(/mgr-db .*stuck/);
  const planned = (await readback('log', '--to', 'docs')).json.at(-1);
  expect((await readback('reply', planned.id, '--wait', '50s')).json).toMatchObject([
    { outcome: 'answered' },
  ]);
  expect(logOf('tests')).toMatch(/"went-on".*the check `test -f fixed` exited 1/s);
  expect(logOf('docs')).toContain('All 200 runs pass.');
  const timeOf = (name: string, event: string) =>
    JSON.parse(
      logOf(name)
        .split('\n')
        .findLast((line) => line.includes(`"${event}"`)),
    ).at;
  expect(timeOf('docs', 'submitted')).toBeGreaterThan(timeOf('tests', 'turn-ended'));

  await deck.type('/docs\r');
  await deck.shows(/▸\W+docs /);
  await deck.press('v');
  await deck.shows(/Update the changelog.*Changelog updated.*Add the test fix too.*Changelog updated/s);
  await deck.press('q');
  await deck.shows(/enter compose/i);
  await deck.press('q');
  await deck.shows('exit code 0');
  await expect.poll(leftovers).toEqual([]);
}, 180_000);

test('the stand-ins that ship play their parts too', async () => {
  const { deck, readback } = await startDemo();
  await deck.shows(/docs +delivered · answered .*→ Changelog updated/);
  await deck.shows(/review +delivered · failed .*out of credit/);
  const states = async () =>
    Object.fromEntries((await readback('ls')).json.map(({ name, state }) => [name, state]));
  await expect.poll(states).toMatchObject({
    'mgr-api': 'idle',
    'mgr-db': expect.stringMatching(/^(draft|stuck)$/),
    'mgr-ops': 'blocked',
    'mgr-qa': 'busy',
    'mgr-web': 'scrolled',
  });
});

test('Ctrl-C outside tmux leaves nothing behind', async () => {
  const { deck, leftovers } = await startDemo({ insideTmux: false });
  await deck.press('C-c');
  await deck.shows('exit code');
  await expect.poll(leftovers).toEqual([]);
});

test.each([
  ['SIGTERM', 143],
  ['SIGHUP', 129],
  ['SIGKILL', 137],
])('%s leaves nothing behind', async (signal, exitCode) => {
  const { deck, pid, leftovers } = await startDemo();
  expect(await leftovers()).not.toEqual([]);
  process.kill(pid, signal);
  await expect.poll(leftovers).toEqual([]);
  // The shell prints the exit code while the deck is still on screen, so that line may be erased.
  if (exitCode !== 137) await deck.shows(`exit code ${exitCode}`);
  expect(await deck.fact('alternate_on')).toBe('0');
});

test('with no terminal it refuses, and with no tmux it says how to install it', async () => {
  const fleet = await startFleet();
  // From version 22, Node would keep its own cache in the temporary folder.
  const env = { NODE_COMPILE_CACHE: join(fleet.dir, 'compiled') };
  expect(await fleet.readback(['demo'], { env })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('needs a terminal'),
  });
  expect(await fleet.readback(['demo'], { env: { ...env, PATH: fleet.env.HOME } })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('install tmux'),
  });
  expect(readdirSync(fleet.env.TMPDIR)).toEqual([]);
});
