// What can happen to a receiver between the look and the key.
import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { enters, receiptFrom, send } from '../rig/mail.ts';

test.each([
  ['a person starts typing', { type: 'and me' }, 'draft'],
  ['a dialog opens', 'dialog', 'blocked'],
  ['a reader scrolls', 'scroll', 'scrolled'],
])('no Enter follows when %s during the paste', async (_, onNextPaste, reason) => {
  const fleet = await startFleet();
  const agents = await Promise.all(
    ['claude', 'codex', 'grok'].map((kind) => fleet.standIn(kind, kind, { faults: { onNextPaste } })),
  );
  const { json } = await fleet.readback(['send', '*', 'our message', '--json']);
  expect(json).toMatchObject(agents.map(() => ({ status: 'inbox', reason, typed: true })));
  expect(agents.map(enters)).toEqual([0, 0, 0]);
});

test.each([
  ['at once', 0],
  ['a while after it clears its screen', 700],
])('an agent that exits during the paste, %s, leaves a shell that gets no Enter', async (_, exitLag) => {
  const fleet = await startFleet();
  await fleet.standIn('mgr', 'claude', { shell: true, faults: { onNextPaste: 'exit', exitLag } });
  const writes = await fleet.countWrites();
  expect(await send(fleet, 'mgr', 'touch harm')).toMatchObject({ status: 'inbox', reason: 'exited' });
  expect(await writes()).toBe(1);
});

test('an agent that turns busy during the paste gets its queue key, once', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'codex', { faults: { onNextPaste: 'busy' } });
  expect(await send(fleet, 'mgr', 'after this turn')).toMatchObject({ status: 'pending' });
  expect(agent.bytes()).toBe('\x1b[200~after this turn\x1b[201~\t');
  expect(agent.events('turn-cut')).toEqual([]);
});

test('an exited agent stays in a broadcast until it is forgotten, and retry finds its successor', async () => {
  const fleet = await startFleet();
  const [stays, leaves] = [
    await fleet.standIn('mgr-a', 'claude'),
    await fleet.standIn('mgr-b', 'cursor', { shell: true }),
  ];
  await fleet.readback(['ls']);
  await leaves.exit();
  const prompt = await leaves.shows(/^\$\s*$/m);

  const { exitCode, json } = await fleet.readback(['send', 'mgr-*', 'good night', '--json']);
  expect(exitCode).toBe(4);
  expect(json).toMatchObject([{ status: 'delivered' }, { to: 'mgr-b', reason: 'exited', typed: false }]);
  expect([stays.received(), await leaves.screen()]).toEqual([['good night'], prompt]);

  expect((await fleet.readback(['forget', 'mgr-a'])).exitCode).toBe(2);
  expect((await fleet.readback(['forget', 'mgr-b'])).exitCode).toBe(0);
  expect((await fleet.readback(['ls', '--json'])).json).toMatchObject([{ name: 'mgr-a' }]);
  await leaves.start();
  expect(await receiptFrom(fleet, ['retry', json[1].id])).toMatchObject({ status: 'delivered' });
  expect(leaves.received()).toEqual(['good night']);
});

test('senders to one pane take turns, and senders to two panes keep their own texts', async () => {
  const fleet = await startFleet();
  const agents = [await fleet.standIn('a', 'claude'), await fleet.standIn('b', 'codex')];
  const texts = (name) => [1, 2, 3, 4].map((n) => `message ${n} for ${name}`);
  await Promise.all(agents.flatMap(({ name }) => texts(name).map((text) => send(fleet, name, text))));
  for (const agent of agents) await expect.poll(() => agent.received().sort()).toEqual(texts(agent.name));
  expect(await fleet.tmux('list-buffers')).toBe('');
});

test('--slash sends a command as a command', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  await send(fleet, 'mgr', '/compact', '--slash');
  expect(agent.events('slash-command')).toHaveLength(1);
});
