// Who counts as the same agent, and who as its reader.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recipientOf } from '../../src/delivery/address.ts';
import { startFleet } from '../rig/fleet.ts';
import { receipt, receiptFrom, send } from '../rig/mail.ts';

test('a late delivery to an agent is no repeat for the one that is started after it', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude', { shell: true });
  await agent.scroll();
  const first = await send(fleet, 'api', 'the standing brief');
  await agent.unscroll();
  expect(await receipt(fleet, first.id, '--wait', '20s')).toMatchObject({ late: true });
  await agent.exit();
  await agent.start();
  expect(await send(fleet, 'api', 'the standing brief')).toMatchObject({
    status: 'delivered',
    repeat: false,
  });
  expect(agent.received()).toEqual(['the standing brief', 'the standing brief']);
});

test("a neighbour that inherits a session's name does not inherit its mail", () => {
  const message = { agent: 'a', recipient: 'work', kind: 'claude', cwd: '/app' };
  const other = { key: 'b', name: 'work', kind: 'claude', cwd: '/app', state: 'idle' };
  expect(
    recipientOf(message, [other, { ...other, key: 'a', name: 'work%0', state: 'exited' }]),
  ).toBeUndefined();
  expect(recipientOf(message, [other])).toBe(other);
});

test("the code that an operator's read leaves in a pane proves nothing", async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude');
  await agent.draft('keep out');
  const { id } = await send(fleet, 'api', 'for the agent');
  const read = `"$0" "$1" read ${id} 2>&1 | cat; cat`;
  const shell = await fleet.open(
    'shell',
    ['sh', '-c', read, process.execPath, join(fleet.dist, 'readback.js')],
    { width: 200 },
  );
  await agent.say(/Code rb-\w+/.exec(await shell.shows(/Code rb-\w{12}/))[0]);
  expect(await receipt(fleet, id)).toMatchObject({ status: 'inbox' });
});

test('a leftover that its agent has read is cleared by the next send', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude', { faults: { swallowEnters: 3 } });
  const { id } = await send(fleet, 'api', 'stuck in the box');
  await agent.say((await fleet.readback(['read', id])).stderr);
  expect(await receipt(fleet, id)).toMatchObject({ evidence: { kind: 'read' } });
  expect(await send(fleet, 'api', 'the next one')).toMatchObject({ status: 'delivered' });
  expect(agent.received()).toEqual(['the next one']);
});

test('a sender that is interrupted prints its id, and a courier finishes the send', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude', { faults: { pasteLag: 'held' } });
  const sender = fleet.spawn(['send', 'api', 'cut short', '--json'], {
    env: { READBACK_COURIER: undefined },
  });
  await expect.poll(agent.bytes).toContain('cut short');
  sender.kill('SIGINT');
  const { exitCode, stdout } = await sender;
  expect([exitCode, JSON.parse(stdout).status]).toEqual([3, 'sending']);
  await agent.catchUp();
  await expect.poll(agent.received).toEqual(['cut short']);
});

test('a sender that is killed outright leaves a courier to finish the send', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude', { faults: { pasteLag: 'held' } });
  const sender = fleet.spawn(['send', 'api', 'cut short'], { env: { READBACK_COURIER: undefined } });
  await expect.poll(agent.bytes).toContain('cut short');
  sender.kill('SIGKILL');
  await sender;
  await agent.catchUp();
  await expect.poll(agent.received).toEqual(['cut short']);
});

test('a send that is delivered leaves no process once its turn has ended', async () => {
  const fleet = await startFleet();
  await fleet.standIn('api', 'claude');
  const { exitCode } = await fleet.readback(['send', 'api', 'hello'], {
    env: { READBACK_COURIER: undefined },
  });
  await expect.poll(fleet.couriers).toEqual([]);
  expect([exitCode, existsSync(join(fleet.env.READBACK_HOME, 'courier.log'))]).toEqual([0, true]);
});

test('a read by an agent that was started again counts, and stops a retry', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude', { shell: true });
  await agent.scroll();
  const { id } = await send(fleet, 'api', 'for whoever runs here');
  await agent.exit();
  await agent.start();
  await agent.say((await fleet.readback(['read', id])).stderr);
  expect(await receiptFrom(fleet, ['retry', id])).toMatchObject({ evidence: { kind: 'read' } });
  expect(agent.bytes()).toBe('');
});

test('a send to an agent that has been renamed is still a repeat', async () => {
  const fleet = await startFleet();
  await (await fleet.standIn('api', 'claude')).scroll();
  const { id } = await send(fleet, 'api', 'deploy once');
  await fleet.readback(['name', 'api', 'backend']);
  expect(await send(fleet, 'backend', 'deploy once')).toMatchObject({ id, repeat: true });
});

test('a retry to an agent that has exited says so', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude');
  await agent.scroll();
  const [waiting, withdrawn] = [await send(fleet, 'api', 'one'), await send(fleet, 'api', 'two')];
  await fleet.readback(['cancel', withdrawn.id]);
  await agent.exit();
  const detail = expect.stringContaining('exited');
  expect(await receiptFrom(fleet, ['retry', waiting.id])).toMatchObject({ exitCode: 4, reason: 'exited' });
  expect(await receiptFrom(fleet, ['retry', withdrawn.id])).toMatchObject({ exitCode: 6, detail });
});

test('a repeat brings a deadline forward, and a text like a flag never exits 0', async () => {
  const fleet = await startFleet();
  await (await fleet.standIn('api', 'claude')).scroll();
  await send(fleet, 'api', 'by morning');
  expect(await send(fleet, 'api', 'by morning', '--deadline', '2h')).toMatchObject({
    repeat: true,
    deadline: expect.any(Number),
  });
  expect((await fleet.readback(['send', 'api', '-Very'])).exitCode).toBe(2);
});
