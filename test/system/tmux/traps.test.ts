import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { pasteText, pressKeys } from '../../../src/system/tmux/keyboard.ts';
import { capturePanes, listPanes } from '../../../src/system/tmux/panes.ts';
import { Tmux } from '../../../src/system/tmux/tmux.ts';
import { startFleet } from '../../rig/fleet.ts';
import { enters, send } from '../../rig/mail.ts';

/** An environment whose tmux runs `prelude`, a line of shell, before the real one. */
async function wrappedTmux(fleet, prelude) {
  const real = (await execa('sh', ['-c', 'command -v tmux'])).stdout;
  const path = join(fleet.env.HOME, 'tmux');
  writeFileSync(path, `#!/bin/sh\nREAL=${real}\n${prelude}\nexec $REAL "$@"\n`);
  chmodSync(path, 0o755);
  return { PATH: `${fleet.env.HOME}:${fleet.env.PATH}` };
}

test.each([
  ['copy mode', (fleet, { pane }) => fleet.tmux('copy-mode', '-t', pane)],
  ['input turned off', (fleet, { pane }) => fleet.tmux('select-pane', '-d', '-t', pane)],
  ['another program', (_, agent) => agent.exit().then(() => agent.shows(/^\$\s*$/m))],
  ['a respawned pane', (fleet, { pane }) => fleet.tmux('respawn-pane', '-k', '-t', pane, 'cat')],
  ['a closed pane', (fleet, { pane }) => fleet.tmux('kill-pane', '-t', pane)],
])('the guard inside tmux stops a write after %s', async (_, change) => {
  const fleet = await startFleet();
  const [changed, steady] = [
    await fleet.standIn('a', 'claude', { shell: true }),
    await fleet.standIn('b', 'claude'),
  ];
  const tmux = new Tmux({ socketPath: fleet.socket });
  const panes = await listPanes(tmux);
  await change(fleet, changed);
  const writes = await fleet.countWrites();

  expect(await pasteText(tmux, panes, 'text')).toEqual(new Set([steady.pane]));
  expect(
    await pressKeys(
      tmux,
      panes.map((pane) => ({ pane, bytes: '\r' })),
    ),
  ).toEqual(new Set([steady.pane]));
  expect(await writes()).toBe(2);
  await expect.poll(steady.received).toEqual(['text']);
  expect(await fleet.tmux('list-buffers')).toBe('');
});

test('synchronize-panes copies nothing to the neighbour', async () => {
  const fleet = await startFleet();
  const [agent, neighbour] = [
    await fleet.standIn('a', 'claude', { height: 60 }),
    await fleet.standIn('b', 'claude'),
  ];
  await fleet.tmux(
    'join-pane',
    '-s',
    neighbour.pane,
    '-t',
    agent.pane,
    ';',
    'set',
    '-w',
    '-t',
    agent.pane,
    'synchronize-panes',
    'on',
  );
  expect(await send(fleet, agent.pane, 'for you alone', '--wait', '10s')).toMatchObject({
    status: 'delivered',
  });
  expect([agent.received(), neighbour.bytes()]).toEqual([['for you alone'], '']);
});

test('text that tmux or a shell could read as syntax arrives as it is', async () => {
  const fleet = await startFleet();
  const texts = [
    'ends in;',
    '- a list item',
    '-f is a flag',
    'C-c',
    `#{pane_id} #(id) '"$(id) ~ %1`,
    'x'.repeat(20_000),
  ];
  for (const [index, text] of texts.entries()) {
    const agent = await fleet.standIn(`mgr-${index}`, 'claude');
    const { exitCode } = await fleet.readback(['send', agent.name, text]);
    expect([exitCode, agent.received()]).toEqual([0, [text]]);
  }
});

test('a dead pane, or one with input off, is not written to', async () => {
  const fleet = await startFleet();
  await fleet.tmux('set', '-g', 'remain-on-exit', 'on');
  const [dead, deaf] = [await fleet.standIn('dead', 'claude'), await fleet.standIn('deaf', 'claude')];
  await fleet.readback(['ls']);
  await dead.exit();
  await fleet.tmux('select-pane', '-d', '-t', deaf.pane);
  const writes = await fleet.countWrites();
  const { json } = await fleet.readback(['send', 'dead,deaf', 'hello', '--json']);
  expect(json).toMatchObject([{ reason: 'exited' }, { reason: 'input-off' }]);
  expect(await writes()).toBe(0);
});

test("a tmux that refuses the write gives an inbox receipt with tmux's own words", async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  const env = await wrappedTmux(
    fleet,
    'case "$*" in *load-buffer*) echo "client is read-only" >&2; exit 1;; esac',
  );
  const { exitCode, json } = await fleet.readback(['send', 'mgr', 'hello', '--json'], { env });
  expect([exitCode, enters(agent)]).toEqual([4, 0]);
  expect(json[0].detail).toContain('client is read-only');
});

test('a fleet is listed and captured by two tmux processes, in UTF-8 and never in control mode', async () => {
  const fleet = await startFleet();
  await Promise.all([1, 2, 3, 4, 5].map((n) => fleet.standIn(`名前-${n}`, 'claude')));
  const calls = join(fleet.dir, 'calls');
  const env = { ...(await wrappedTmux(fleet, `echo "$1 $2 $4" >> ${calls}`)), LANG: 'C', LC_ALL: 'C' };
  const { json } = await fleet.readback(['ls', '--json'], { env });
  expect(json.map(({ name, state }) => `${name} ${state}`)).toEqual(
    [1, 2, 3, 4, 5].map((n) => `名前-${n} idle`),
  );
  expect((await execa('cat', [calls])).stdout).toBe('-u -S list-panes\n-u -S display-message');
});

test('a folder with a newline in its name, and a pane that has vanished, spoil no other row', async () => {
  const fleet = await startFleet();
  const cwd = join(fleet.dir, 'odd\nfolder\t%1');
  mkdirSync(cwd);
  const { pane } = await fleet.open('odd', ['cat'], { cwd });
  const capture = async () => [
    ...(await capturePanes(new Tmux({ socketPath: fleet.socket }), ['%99', pane])).values(),
  ];
  await expect.poll(capture).toMatchObject([{ pane: { id: pane, cwd } }]);
});

/** A tmux whose command lines, as `ps` would show them, are kept in `file`. */
async function loggedTmux(fleet, prelude = '') {
  const file = join(fleet.dir, 'command-lines');
  const { PATH } = await wrappedTmux(fleet, `printf '%s\\n' "$*" >> ${file}\n${prelude}`);
  vi.stubEnv('PATH', PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
  return { tmux: new Tmux({ socketPath: fleet.socket }), lines: () => readFileSync(file, 'utf8') };
}

test("a person's keys stand in no command line", async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  const { tmux, lines } = await loggedTmux(fleet);
  const [pane] = await listPanes(tmux);
  for (const bytes of ['s3', "'é"])
    expect(await pressKeys(tmux, [{ pane, bytes }])).toEqual(new Set([pane.id]));
  await expect.poll(agent.bytes).toBe("s3'é");
  expect(lines()).not.toMatch(/s3|\\163|\\303/);
});

test('a pane that shows the command line of the very capture, and the output of the last, spoils nothing', async () => {
  const fleet = await startFleet();
  const { pane } = await fleet.open('top', ['cat'], { width: 2000 });
  const other = await fleet.open('other', ['cat']);
  const last = join(fleet.dir, 'last-output');
  const there = `$REAL -S ${fleet.socket}`;
  const { tmux } = await loggedTmux(
    fleet,
    `{ head -1 ${last}; echo "$*" shown; } 2>&1 > $(${there} display -p -t ${pane} '#{pane_tty}') | cat > /dev/null
    until ${there} capture-pane -p -t ${pane} | grep -q shown; do :; done
    $REAL "$@" | tee ${last}; exit`,
  );
  for (const _ of [1, 2]) {
    const captures = await capturePanes(tmux, [pane, other.pane]);
    expect([...captures.keys()]).toEqual([pane, other.pane]);
    expect(captures.get(pane).ansi).toMatch(/capture-pane.* shown/);
  }
});
