import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { receipt, send } from '../rig/mail.ts';

async function oneAgent() {
  const fleet = await startFleet();
  return [fleet, await fleet.standIn('mgr', 'claude')] as const;
}

/** A message that was queued, and has since been taken. */
async function deliveredLate(fleet, agent) {
  await agent.holdTurn();
  const sent = await send(fleet, 'mgr', 'continue');
  expect(sent.status).toBe('pending');
  await agent.finishTurn();
  await expect.poll(async () => (await fleet.readback(['log', '--json'])).json[0].status).toBe('delivered');
  return sent;
}

test('an idempotency key makes a send safe to run again, even at the same moment', async () => {
  const [fleet, agent] = await oneAgent();
  const again = (text = 'deploy once') => send(fleet, 'mgr', text, '--idempotency-key', 'night-1');
  const receipts = [...(await Promise.all([again(), again(), again()])), await again()];
  expect(new Set(receipts.map(({ id, exitCode }) => `${id} ${exitCode}`))).toEqual(
    new Set([`${receipts[0].id} 0`]),
  );
  expect(receipts.filter(({ repeat }) => !repeat)).toHaveLength(1);
  expect(await again('deploy twice')).toMatchObject({ exitCode: 2, error: 'key-reused' });
  expect(agent.received()).toEqual(['deploy once']);
});

test('two senders with one idempotency key send two messages', async () => {
  const [fleet, agent] = await oneAgent();
  const done = (from, text) =>
    send(fleet, 'mgr', text, '--idempotency-key', 'done', '--from', from, '--wait', '20s');
  const [ann, bob, cy] = [
    await done('ann', 'Finished'),
    await done('bob', 'Finished'),
    await done('cy', 'All done'),
  ];
  expect([bob, cy]).toMatchObject([{ repeat: false, from: 'bob' }, { repeat: false }]);
  expect(await done('ann', 'Finished')).toMatchObject({ id: ann.id, repeat: true });
  expect(agent.received()).toEqual(['Finished', 'Finished', 'All done']);
});

test('a repeat of a message that was never typed keeps its id, and arrives once', async () => {
  const [fleet, agent] = await oneAgent();
  await agent.scroll();
  const { id } = await send(fleet, 'mgr', 'are you there');
  expect(await send(fleet, 'mgr', 'are you there')).toMatchObject({ id, repeat: true, exitCode: 4 });
  await agent.unscroll();
  expect(await send(fleet, 'mgr', 'are you there')).toMatchObject({ id, repeat: true, exitCode: 0 });
  expect(agent.received()).toEqual(['are you there']);
});

test('a late delivery answers one repeat, which shows its sender green, and then the text is new', async () => {
  const [fleet, agent] = await oneAgent();
  const { id } = await deliveredLate(fleet, agent);
  expect(await send(fleet, 'mgr', 'continue')).toMatchObject({ id, repeat: true, exitCode: 0 });
  expect(agent.received()).toEqual(['continue']);
  expect(await send(fleet, 'mgr', 'continue', '--wait', '20s')).toMatchObject({ repeat: false, exitCode: 0 });
  expect(agent.received()).toEqual(['continue', 'continue']);
});

test('a green receipt shows it too', async () => {
  const [fleet, agent] = await oneAgent();
  await receipt(fleet, (await deliveredLate(fleet, agent)).id);
  expect(await send(fleet, 'mgr', 'continue', '--wait', '20s')).toMatchObject({ repeat: false, exitCode: 0 });
  expect(agent.received()).toEqual(['continue', 'continue']);
});

test('and so does a send that waited', async () => {
  const [fleet, agent] = await oneAgent();
  await agent.holdTurn();
  const waiting = send(fleet, 'mgr', 'continue', '--wait', '30s');
  await expect.poll(async () => (await fleet.readback(['log', '--json'])).json[0]?.status).toBe('pending');
  await agent.finishTurn();
  expect(await waiting).toMatchObject({ exitCode: 0, late: true });
  expect(await send(fleet, 'mgr', 'continue', '--wait', '20s')).toMatchObject({ repeat: false, exitCode: 0 });
  expect(agent.received()).toEqual(['continue', 'continue']);
});
