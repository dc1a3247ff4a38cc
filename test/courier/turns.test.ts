import { expect, test } from 'vitest';
import { steppingClock } from '../rig/clock-step.ts';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import { recordsOf } from '../rig/ledger.ts';
import { receiptFrom, send } from '../rig/mail.ts';
import { collectAlarms } from '../rig/night-shift.ts';

const HOUR = 3_600_000;

async function startNight(settings = {}) {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude', { faults: { holdTurns: true } });
  const announced = await collectAlarms(fleet, settings);
  const causes = async () => (await announced()).map(({ cause, id }) => `${cause} ${id}`).sort();
  return { fleet, agent, announced, causes, record: recordsOf(fleet) };
}

/** Runs a command as a user does, so that it leaves a courier behind. */
async function unattended(fleet: Fleet, ...args: string[]) {
  return (await fleet.readback([...args, '--json'], { env: { READBACK_COURIER: undefined } })).json[0];
}

test('the courier of a green send stays until the answer, and leaves with no alarm', async () => {
  const { fleet, agent, causes, record } = await startNight();
  const { id } = await unattended(fleet, 'send', 'mgr', 'one', '--due', '1h');
  await expect.poll(async () => (await fleet.readback(['courier', '--status'])).exitCode).toBe(0);
  expect(record(id).outcome).toBe('working');
  await agent.answer('Done.');
  await expect.poll(fleet.couriers).toEqual([]);
  expect([record(id).outcome, await causes()]).toEqual(['answered', []]);
});

test('a failed turn holds the mail behind it, until a retried one is answered', async () => {
  const { fleet, agent, causes, record } = await startNight();
  const one = await unattended(fleet, 'send', 'mgr', 'one', '--due', '1h');
  const two = await unattended(fleet, 'send', 'mgr', 'two', '--if-busy', 'inbox');
  const three = await unattended(fleet, 'send', 'mgr', 'three', '--if-busy', 'inbox');
  await agent.failTurn('401 Please log in');
  const owed = [`failed ${one.id}`, `held ${two.id}`, `held ${three.id}`].sort();
  await expect.poll(causes).toEqual(owed);
  expect(agent.received()).toEqual(['one']);
  expect((await fleet.readback(['receipt', two.id])).stdout).toContain('released once mgr answers a turn');

  await agent.fault({ holdTurns: false });
  expect(await unattended(fleet, 'retry', two.id)).toMatchObject({ status: 'delivered' });
  await expect.poll(fleet.couriers).toEqual([]);
  expect([agent.received(), record(three.id).outcome]).toEqual([['one', 'two', 'three'], 'answered']);
  expect(await causes()).toEqual(owed);
});

test('each dialog of a turn is announced once, as an alarm and with its agent', async () => {
  const { fleet, agent, announced, record } = await startNight({ notify_after: '1s' });
  const { id } = await unattended(fleet, 'send', 'mgr', 'one');
  const notice = {
    id,
    cause: 'blocked',
    to: 'mgr',
    receipt: { id },
    agent: { name: 'mgr', state: 'blocked' },
  };
  for (const notices of [[notice], [notice, notice]]) {
    await agent.openDialog();
    await expect.poll(announced).toMatchObject(notices);
    await agent.closeDialog();
    await expect.poll(() => record(id).outcome).toBe('working');
  }
  await agent.finishTurn();
  await expect.poll(fleet.couriers).toEqual([]);
  expect(await announced()).toHaveLength(2);
});

test('the courier stays for the due time of an interrupted turn and of held mail, but not of cancelled mail', async () => {
  const { fleet, agent, announced, causes, record } = await startNight();
  const one = await unattended(fleet, 'send', 'mgr', 'one', '--due', '6s');
  await agent.interrupt();
  const two = await unattended(fleet, 'send', 'mgr', 'two', '--after', one.id, '--due', '6s');
  const three = await unattended(fleet, 'send', 'mgr', 'three', '--at', '1h', '--due', '2h');
  await fleet.readback(['cancel', three.id]);
  await expect.poll(fleet.couriers).toEqual([]);
  expect(record(one.id).outcome).toBe('interrupted');
  expect(await causes()).toEqual([`due ${one.id}`, `due ${two.id}`, `held ${two.id}`].sort());
  for (const { cause, at, receipt } of await announced())
    if (cause === 'due') expect(at).toBeGreaterThanOrEqual(receipt.due);
});

test('planned mail holds up nothing, is recorded once, and goes once after a long sleep', async () => {
  const { fleet, agent, causes, record } = await startNight({ alarm_after: '3h' });
  await agent.fault({ holdTurns: false });
  // The sleep ends at the true time. With a clock ahead of tmux's, the courier would take new output for old.
  const { env, stepTo } = steppingClock(fleet);
  Object.assign(fleet.env, env);
  stepTo(-31 * HOUR);
  const later = await send(fleet, 'mgr', 'later', '--at', '30h');
  const released = await send(fleet, 'mgr', 'released', '--at', '30h');
  expect(later).toMatchObject({ exitCode: 4, reason: 'scheduled' });
  expect(await send(fleet, 'mgr', 'later', '--at', '30h')).toMatchObject({ id: later.id, repeat: true });
  fleet.spawn(['courier']);

  expect(await send(fleet, 'mgr', 'now')).toMatchObject({ status: 'delivered' });
  expect((await fleet.readback(['wait', 'mgr', '--timeout', '30s'])).exitCode).toBe(0);
  expect(await receiptFrom(fleet, ['retry', released.id])).toMatchObject({ status: 'delivered' });
  await expect.poll(() => record(released.id).outcome).toBe('answered');

  stepTo(0);
  await expect.poll(() => record(later.id).outcome).toBe('answered');
  expect([agent.received(), await causes()]).toEqual([['now', 'released', 'later'], []]);
});
