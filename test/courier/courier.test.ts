import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning } from '../../src/system/processes/processes.ts';
import { openDeck } from '../deck/driver.ts';
import { startFleet } from '../rig/fleet.ts';
import { receipt, send } from '../rig/mail.ts';

const courierPid = async (fleet) => (await fleet.readback(['courier', '--status', '--json'])).json[0].pid;

async function startCourier(fleet, env) {
  const courier = fleet.spawn(['courier'], { env });
  await new Promise((resolve) => courier.stdout.once('data', resolve));
  return { pid: courier.pid, kill: (signal) => courier.kill(signal) };
}

function configure(fleet, toml) {
  mkdirSync(join(fleet.env.HOME, '.config/readback'), { recursive: true });
  writeFileSync(join(fleet.env.HOME, '.config/readback/config.toml'), toml);
}

const linesOf = (path) => (existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : []);

test('mail goes oldest first and once, with two couriers of which the first is killed', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude', { faults: { holdTurns: true } });
  await agent.scroll();
  const [first, second] = [await startCourier(fleet), await startCourier(fleet)];
  for (const text of ['one', 'two'])
    expect(await send(fleet, 'mgr', text)).toMatchObject({ reason: 'scrolled', courier: true });
  expect(await courierPid(fleet)).toBe(first.pid);

  await agent.unscroll();
  await expect.poll(agent.received).toEqual(['one']);
  expect(await send(fleet, 'mgr', 'three')).toMatchObject({ reason: 'behind', typed: false, courier: true });
  first.kill('SIGKILL');
  await expect.poll(() => courierPid(fleet)).toBe(second.pid);
  await agent.fault({ holdTurns: false });
  await agent.finishTurn();
  await expect.poll(agent.received).toEqual(['one', 'two', 'three']);
  await expect
    .poll(async () => (await fleet.readback(['log', '--since', '12h'])).stdout)
    .toMatch(/at first mgr is scrolled up.*0 arrived · 3 arrived late · 0 did not/s);
});

test('with no courier a send goes ahead, and says what it passed', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  await agent.scroll();
  const older = await send(fleet, 'mgr', 'older');
  await agent.unscroll();
  expect(older.courier).toBe(false);
  expect(await send(fleet, 'mgr', 'newer')).toMatchObject({
    status: 'delivered',
    notes: [expect.stringContaining(older.id)],
  });
  expect(await receipt(fleet, older.id, '--wait', '20s')).toMatchObject({ status: 'delivered', late: true });
  expect(agent.received()).toEqual(['newer', 'older']);
});

test('it never types what was typed once, withdrawn, read, or meant for the agent before', async () => {
  const fleet = await startFleet();
  const typed = await fleet.standIn('typed', 'claude', { faults: { onNextPaste: 'dialog' } });
  await send(fleet, 'typed', 'typed once');
  await typed.closeDialog();
  await typed.wipe();

  const [withdrawn, reader, gone] = await Promise.all(
    ['withdrawn', 'reader', 'gone'].map((name) => fleet.standIn(name, 'claude')),
  );
  for (const agent of [withdrawn, reader, gone]) await agent.scroll();
  await fleet.readback(['cancel', (await send(fleet, 'withdrawn', 'never mind')).id]);
  const read = await send(fleet, 'reader', 'read in a sandbox');
  await reader.say((await fleet.readback(['read', read.id])).stderr);
  await send(fleet, 'gone', 'for the one before');
  await gone.exit();
  await expect.poll(() => fleet.tmux('list-sessions', '-F', '#S')).not.toContain('gone');
  const stranger = await fleet.standIn('gone', 'claude');
  for (const agent of [withdrawn, reader]) await agent.unscroll();

  const proof = await fleet.standIn('proof', 'claude');
  await proof.scroll();
  const last = await send(fleet, 'proof', 'the courier has been round');
  await proof.unscroll();
  expect(await receipt(fleet, last.id, '--wait', '20s')).toMatchObject({ status: 'delivered' });
  expect([typed.received(), withdrawn.bytes(), reader.bytes(), stranger.bytes()]).toEqual([[], '', '', '']);
  expect(await receipt(fleet, read.id)).toMatchObject({ evidence: { kind: 'read' } });
});

test('--no-type gets one pointer, and is not green for that', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  const sent = await send(fleet, 'mgr', 'a secret', '--no-type');
  expect([sent.reason, agent.bytes()]).toEqual(['no-type', '']);
  await startCourier(fleet);
  await expect.poll(agent.received).toEqual([expect.stringContaining(sent.readCommand)]);
  expect(await receipt(fleet, sent.id, '--wait', '2s')).toMatchObject({
    exitCode: 4,
    typed: false,
    courier: false,
  });
  expect([agent.received().length, agent.bytes().includes('secret')]).toEqual([1, false]);
});

test('the detached courier ends when nothing is open', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  await agent.scroll();
  const { stdout } = await fleet.readback(['send', 'mgr', 'good night'], {
    env: { READBACK_COURIER: undefined },
  });
  expect(stdout).toContain('The courier will deliver it when mgr is idle.');
  await expect.poll(() => courierPid(fleet)).not.toBeNull();
  const pid = await courierPid(fleet);
  await agent.unscroll();
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect(readFileSync(join(fleet.env.READBACK_HOME, 'courier.log'), 'utf8')).toMatch(/delivered/);
});

test.each([
  ['a courier', (fleet, env) => startCourier(fleet, env)],
  ['a deck', (fleet, env) => openDeck(fleet, { env })],
])('%s raises the alarm of late mail while tmux fails', async (_, start) => {
  const fleet = await startFleet();
  const { HOME, PATH } = fleet.env;
  await (await fleet.standIn('mgr', 'claude')).scroll();
  const [hooked, broken, met] = ['hooked', 'broken', 'met'].map((name) => join(HOME, name));
  const script = `[ -e ${broken} ] && { echo >> ${met}; exit 1; }; PATH='${PATH}' exec tmux "$@"`;
  writeFileSync(join(HOME, 'tmux'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  configure(fleet, `on_alarm = "cat >> ${hooked}"\nnotify = []\n`);
  await start(fleet, { PATH: `${HOME}:${PATH}` });
  writeFileSync(broken, '');
  await expect.poll(() => existsSync(met)).toBe(true);

  const { id } = await send(fleet, 'mgr', 'by six', '--deadline', '1s');
  await expect.poll(() => linesOf(hooked).map(JSON.parse)).toMatchObject([{ id, cause: 'deadline' }]);
});

test('each alarm sounds once by every channel, and shows until it is acknowledged', async () => {
  const [fleet, outer] = [await startFleet(), await startFleet()];
  const agent = await fleet.standIn('mgr', 'claude');
  await agent.openDialog();
  const terminal = await outer.open(
    'terminal',
    ['env', '-u', 'TMUX', 'tmux', '-u', '-S', fleet.socket, 'attach'],
    { width: 200 },
  );
  await terminal.shows('Do you want');
  const [hooked, desktop] = ['hooked', 'desktop'].map((name) => join(fleet.dir, name));
  writeFileSync(join(fleet.env.HOME, 'notify-send'), `#!/bin/sh\necho "$3" >> ${desktop}\n`);
  chmodSync(join(fleet.env.HOME, 'notify-send'), 0o755);
  configure(fleet, `on_alarm = "cat >> ${hooked}"\nalarm_after = "1500ms"\nnotify_after = "1s"\n`);
  const env = { PATH: `${fleet.env.HOME}:${fleet.env.PATH}` };
  const first = await startCourier(fleet, env);

  const { id } = await send(fleet, 'mgr', 'by six', '--deadline', '1s');
  const causes = () =>
    linesOf(hooked)
      .map((line) => JSON.parse(line).cause)
      .sort();
  await expect.poll(causes).toEqual(['blocked', 'deadline', 'overdue']);
  await terminal.shows(/readback: .*mgr/);
  expect(await terminal.fact('window_bell_flag')).toBe('1');
  if (process.platform === 'linux') await expect.poll(() => linesOf(desktop)).toHaveLength(2);

  first.kill('SIGKILL');
  await receipt(fleet, id, '--wait', '1s');
  expect((await fleet.readback(['ls', '--summary'])).stdout).toContain('2 alarms');
  expect((await fleet.readback(['ack', id, '--json'])).json).toHaveLength(2);
  expect((await fleet.readback(['ls', '--summary'])).stdout).not.toContain('alarm');
  expect(causes()).toHaveLength(3);
});
