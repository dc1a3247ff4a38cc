import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MailLedger } from '../../src/delivery/store.ts';
import { isRunning } from '../../src/system/processes/processes.ts';
import { canMount, smallDisk } from '../ledger/disk.ts';
import { lacksSshd, startHosts } from '../machines/sshd.ts';
import { steppingClock } from '../rig/clock-step.ts';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';
import { collectAlarms } from '../rig/night-shift.ts';

const HOUR = 3_600_000;
const WITH_COURIER = { env: { READBACK_COURIER: undefined } };

const textOf = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : '');
const logOf = ({ env }: Fleet) => textOf(join(env.READBACK_HOME, 'courier.log'));

function ledgerOf(fleet: Fleet) {
  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  onTestFinished(() => ledger.db.close());
  return ledger;
}

/** Puts a script ahead of the real program of that name. */
function fake(fleet: Fleet, name: string, script: string) {
  writeFileSync(join(fleet.env.HOME, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  fleet.env.PATH = `${fleet.env.HOME}:${fleet.env.PATH}`;
}

test('after a reboot any command starts a courier, which waits for tmux, says so, and then delivers', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude');
  const announced = await collectAlarms(fleet);
  const { env, stepTo } = steppingClock(fleet);
  Object.assign(fleet.env, env);
  stepTo(-2 * HOUR);
  const { id } = await send(fleet, 'api', 'Add pagination', '--at', '119m');
  await fleet.tmux('kill-server');
  expect((await fleet.readback(['report'])).stdout).toMatch(/^! no courier is running.*readback courier/);
  await fleet.readback(['courier', '--status'], WITH_COURIER);
  expect(await fleet.couriers()).toEqual([]);

  await fleet.readback(['ls'], WITH_COURIER);
  await expect.poll(() => logOf(fleet)).toContain('No tmux server');
  expect(await announced()).toEqual([]);
  stepTo(0);
  await expect.poll(announced).toMatchObject([{ id, cause: 'stranded' }]);

  await fleet.open('api', agent.argv, { cwd: agent.folder });
  await expect.poll(agent.received).toEqual(['Add pagination']);
  await expect.poll(fleet.couriers).toEqual([]);
  expect(await announced()).toHaveLength(1);
});

test.skipIf(lacksSshd)("when a host's tmux has gone, the laptop raises the alarm too", async () => {
  const { here, there } = await startHosts({ shared: true });
  await there.standIn('web', 'claude');
  const { id } = await send(here, 'build1:web', 'Mend the cart', '--at', '3h');
  await there.tmux('kill-server');
  const { env, stepTo } = steppingClock(there);
  let log = '';
  there.spawn(['courier'], { env }).stdout.on('data', (chunk) => {
    log += chunk;
  });
  await expect.poll(() => log).toContain('No tmux server');
  expect((await here.readback(['alarms', '--json'])).json).toEqual([]);
  stepTo(61_000);
  await expect.poll(() => log).toContain('stranded');
  expect((await here.readback(['alarms', '--json'])).json).toMatchObject([{ id, cause: 'stranded' }]);
});

test('the restart loop backs off, says so once, and never gives up', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude');
  const announced = await collectAlarms(fleet);
  await agent.scroll();
  await send(fleet, 'api', 'Add pagination');
  const [pauses, killer] = ['pauses', 'killer.cjs'].map((name) => join(fleet.dir, name));
  fake(fleet, 'sleep', `echo $1 >> ${pauses}`);
  writeFileSync(killer, "if (process.env.READBACK_DEATHS < 10) process.kill(process.pid, 'SIGKILL');");

  await fleet.readback(['inbox'], { env: { ...WITH_COURIER.env, NODE_OPTIONS: `--require ${killer}` } });
  await expect
    .poll(announced)
    .toMatchObject([{ cause: 'courier', detail: expect.stringContaining('10 times') }]);
  expect(textOf(pauses).split('\n').join(' ')).toBe('1 2 3 4 5 6 7 8 9 10 ');
  expect(logOf(fleet)).toContain('ended with status 137, and starts again in 10 s');
  await agent.unscroll();
  await expect.poll(agent.received).toEqual(['Add pagination']);
});

test.skipIf(!canMount)(
  'on a full disk each alarm goes out once, the report reads, and mail goes once there is room',
  async () => {
    const fleet = await startFleet();
    const [agent, disk] = await Promise.all([fleet.standIn('api', 'claude'), smallDisk(fleet)]);
    const announced = await collectAlarms(fleet);
    const causes = async () => (await announced()).map(({ cause }) => cause).sort();
    const { env, stepTo } = steppingClock(fleet);
    Object.assign(fleet.env, env, WITH_COURIER.env);
    stepTo(-HOUR);
    await disk.readback('send', 'api', 'Add pagination', '--at', '58m', '--due', '59m');
    await expect.poll(async () => (await disk.readback('courier', '--status')).exitCode).toBe(0);
    await disk.fill();
    stepTo(0);

    await expect.poll(causes).toEqual(['disk-full', 'due']);
    expect(await disk.readback('report')).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/^1 of 1 needs you.*full/s),
    });
    expect(agent.bytes()).toBe('');
    await disk.free();
    await expect.poll(agent.received).toEqual(['Add pagination']);
    expect((await disk.readback('alarms', '--json')).json).toMatchObject([{ cause: 'due' }]);
    expect(await causes()).toEqual(['disk-full', 'due']);
  },
);

test('the machine is kept awake while a plan has open mail, and never once its courier is dead', async () => {
  const fleet = await startFleet();
  await fleet.standIn('api', 'claude');
  const pids = join(fleet.dir, 'pids');
  fake(
    fleet,
    process.platform === 'darwin' ? 'caffeinate' : 'systemd-inhibit',
    `echo $$ >> ${pids}; exec cat`,
  );
  const holding = () => (textOf(pids).match(/\d+/g) ?? []).map((pid) => isRunning(Number(pid)));
  const { id } = await send(fleet, 'api', 'Add pagination', '--at', '1h');
  const plan = JSON.stringify({ name: 'night', step: 'paginate' });
  ledgerOf(fleet).db.run("UPDATE messages SET options = json_set(options, '$.plan', json(?))", plan);

  const first = fleet.spawn(['courier']);
  await expect.poll(holding).toEqual([true]);
  first.kill('SIGKILL');
  await expect.poll(holding).toEqual([false]);
  fleet.spawn(['courier']);
  await expect.poll(holding).toEqual([false, true]);
  await fleet.readback(['cancel', id]);
  await expect.poll(holding).toEqual([false, false]);
});

test('a courier hands on none of its own variables, and with keep_awake = false holds off no sleep', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude');
  const [held, seen] = ['held', 'seen'].map((name) => join(fleet.dir, name));
  for (const name of ['caffeinate', 'systemd-inhibit']) fake(fleet, name, `touch ${held}`);
  const [config, plan] = ['config.toml', 'night.toml'].map((name) => join(fleet.dir, name));
  writeFileSync(config, `keep_awake = false\nnotify = []\non_alarm = "env > ${seen}"`);
  writeFileSync(plan, '[steps.one]\nto = "api"\ntext = "Add pagination"');

  await fleet.readback(['run', plan], { env: { ...WITH_COURIER.env, READBACK_CONFIG: config } });

  await expect.poll(() => textOf(seen)).toContain('READBACK_HOME');
  expect(textOf(seen)).not.toMatch(/^(node|cli|socket|log|link)=/im);
  expect([agent.received(), existsSync(held)]).toEqual([['Add pagination'], false]);
});

test('a send --after that is recorded prints its id, though the next write fails', async () => {
  const fleet = await startFleet();
  await fleet.standIn('api', 'claude');
  const [first] = (await fleet.readback(['ask', 'api', 'one', '--json'])).json;
  ledgerOf(fleet).db.run(
    "CREATE TRIGGER fault BEFORE UPDATE OF reason ON messages BEGIN SELECT raise(ABORT, 'disk is full'); END",
  );
  expect(await send(fleet, 'api', 'two', '--after', first.id)).toMatchObject({
    exitCode: 4,
    status: 'inbox',
  });
});
