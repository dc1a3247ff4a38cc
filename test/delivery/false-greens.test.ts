// Ways of claiming too much, and of sending twice.
import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { brief, enters, receipt, receiptFrom, send } from '../rig/mail.ts';

async function oneAgent(kind, faults = {}, options = {}) {
  const fleet = await startFleet();
  return [fleet, await fleet.standIn('mgr', kind, { faults, ...options })];
}
const pastes = (agent) => agent.bytes().split('\x1b[200~').length - 1;

test('Enter waits until the paste shows, and a slow agent is never pasted into twice', async () => {
  const [fleet, agent] = await oneAgent('claude', { pasteLag: 'held', echoLag: 700 });
  const sending = send(fleet, 'mgr', 'worth the wait');
  await expect.poll(() => pastes(agent)).toBe(1);
  expect(await agent.screen()).not.toContain('worth the wait');
  expect(enters(agent)).toBe(0);
  await agent.catchUp();
  expect(await sending).toMatchObject({ status: 'delivered' });
  expect([pastes(agent), enters(agent), agent.received()]).toEqual([1, 1, ['worth the wait']]);
});

test('text that sits in the box under a ticking clock is not delivered', async () => {
  const [fleet, agent] = await oneAgent('claude', { swallowEnters: 99, clock: true });
  expect(await send(fleet, 'mgr', 'still here')).toMatchObject({ status: 'inbox', reason: 'not-submitted' });
  expect([enters(agent), agent.received()]).toEqual([3, []]);
});

test('an old "continue" does not vouch for a lost one, and a new one counts', async () => {
  const [fleet, agent] = await oneAgent('claude');
  await agent.say('continue', 'user');
  await agent.say('Done.');
  expect(await send(fleet, 'mgr', 'continue')).toMatchObject({ status: 'delivered' });
  await expect.poll(() => agent.events('turn-ended')).toHaveLength(1);
  await agent.fault({ dropSubmitted: 1 });
  const lost = await send(fleet, 'mgr', 'continue');
  expect(lost).toMatchObject({ status: 'unconfirmed', repeat: false });

  await agent.say('continue', 'user');
  await agent.resize(70, 40);
  expect(await receipt(fleet, lost.id)).toMatchObject({ status: 'unconfirmed' });
  expect(agent.received()).toEqual(['continue']);
});

test.each([
  ['codex', 'word '.repeat(150).trim()],
  ['codex', 'word '.repeat(240).trim()],
  ['claude', brief(12)],
])('%s loses the start of a paste, and gets no Enter (%#)', async (kind, text) => {
  const [fleet, agent] = await oneAgent(kind, { losePasteStart: 100 });
  expect(await send(fleet, 'mgr', text)).toMatchObject({ status: 'inbox', typed: true });
  expect([enters(agent), agent.received()]).toEqual([0, []]);
});

test('a box that is wiped after the paste gets no Enter', async () => {
  const [fleet, agent] = await oneAgent('codex', { onNextPaste: 'wipe' });
  expect(await send(fleet, 'mgr', 'too early')).toMatchObject({ status: 'inbox', reason: 'not-shown' });
  expect(enters(agent)).toBe(0);
});

test('a queued message that is dropped turns unconfirmed, and stays readable', async () => {
  const [fleet, agent] = await oneAgent('claude', { dropQueued: 1 });
  await agent.holdTurn();
  const { id } = await send(fleet, 'mgr', 'lost in the queue');
  await agent.finishTurn();
  expect(await receipt(fleet, id)).toMatchObject({ exitCode: 5, reason: 'dropped' });
  expect((await fleet.readback(['read', id])).stdout).toBe('lost in the queue');
});

test('a pending message whose agent exits turns unconfirmed', async () => {
  const [fleet, agent] = await oneAgent('claude', {}, { shell: true });
  await agent.holdTurn();
  const { id } = await send(fleet, 'mgr', 'never taken');
  await agent.exit();
  expect(await receipt(fleet, id)).toMatchObject({ exitCode: 5, reason: 'exited' });
});

test('one echo settles one of two queued twins', async () => {
  const [fleet, agent] = await oneAgent('codex', { holdTurns: true });
  await agent.holdTurn();
  const first = await send(fleet, 'mgr', 'carry on with the plan', '--from', 'ann');
  const second = await send(fleet, 'mgr', 'carry on with the plan', '--from', 'bob');
  const watching = fleet.spawn(['ls', '--watch']);
  await new Promise((resolve) => watching.stdout.once('data', resolve));
  const statuses = async () => (await fleet.readback(['log', '--json'])).json.map(({ status }) => status);

  await agent.finishTurn();
  await expect.poll(statuses).toEqual(['delivered', 'pending']);
  await agent.fault({ dropQueued: 1 });
  await agent.finishTurn();
  await expect.poll(statuses).toEqual(['delivered', 'unconfirmed']);
  expect([first.status, second.status]).toEqual(['pending', 'pending']);
});

test('an echo that a fast reply pushed off is unconfirmed, and never typed again', async () => {
  const [fleet, agent] = await oneAgent('cursor', { floodReply: true, keepSentText: true });
  const sent = await send(fleet, 'mgr', 'blink and you miss it');
  expect(sent).toMatchObject({ status: 'unconfirmed' });
  expect(await send(fleet, 'mgr', 'blink and you miss it')).toMatchObject({
    id: sent.id,
    repeat: true,
    exitCode: 5,
  });
  expect([enters(agent), agent.received()]).toEqual([1, ['blink and you miss it']]);
});

test('a marker that shows only after we gave up is a draft like any other', async () => {
  const [fleet, agent] = await oneAgent('claude', { pasteLag: 'held' });
  const sent = await send(fleet, 'mgr', brief(40));
  expect(sent).toMatchObject({ status: 'inbox', reason: 'not-shown', typed: true });
  await agent.catchUp();
  expect((await fleet.readback(['ls', '--json'])).json).toMatchObject([{ state: 'draft', draftId: null }]);
  expect(await send(fleet, 'mgr', brief(40))).toMatchObject({ id: sent.id, repeat: true });
  expect(await receiptFrom(fleet, ['retry', sent.id])).toMatchObject({ status: 'inbox', reason: 'draft' });
  expect([pastes(agent), enters(agent), agent.received()]).toEqual([1, 0, []]);
});

test('our stuck paste has its id, and a person who submits it delivers it', async () => {
  const [fleet, agent] = await oneAgent('claude', { swallowEnters: 3 });
  const sent = await send(fleet, 'mgr', brief(12));
  expect((await fleet.readback(['ls', '--json'])).json).toMatchObject([{ state: 'draft', draftId: sent.id }]);

  await agent.press('Enter');
  await expect.poll(agent.received).toEqual([brief(12)]);
  await expect
    .poll(() => send(fleet, 'mgr', brief(12)))
    .toMatchObject({ id: sent.id, repeat: true, exitCode: 0 });
  expect([pastes(agent), agent.received()]).toEqual([1, [brief(12)]]);
});

test("a person's short head of a dropped text does not turn it green", async () => {
  const [fleet, agent] = await oneAgent('grok', { dropSubmitted: 1 });
  const { id } = await send(fleet, 'mgr', 'Wait for the CI run, and do not merge');
  await agent.say('Wait...', 'user');
  expect([(await receipt(fleet, id)).status, agent.received()]).toEqual(['unconfirmed', []]);
});

test('a text taller than the box and the screen that lost its start is not green by its end', async () => {
  const [fleet, agent] = await oneAgent('cursor', { losePasteStart: 20 }, { height: 20 });
  expect(await send(fleet, 'mgr', brief(30))).toMatchObject({ status: 'unconfirmed' });
  expect(agent.received()).toEqual([brief(30).slice(20)]);
});

test("retry leaves alone a person's paste that is only the same size as ours", async () => {
  const [fleet, agent] = await oneAgent('grok', { swallowEnters: 3 });
  const { id } = await send(fleet, 'mgr', brief(6));
  await agent.wipe();
  await fleet.readback(['ls']);
  await agent.paste(brief(6, 'Mine'));
  await agent.shows('[Pasted');
  expect(await receiptFrom(fleet, ['retry', id])).toMatchObject({ status: 'inbox', reason: 'draft' });
  expect(agent.received()).toEqual([]);
});

test('delivered text that Cursor kept is cleared before the next send', async () => {
  const [fleet, agent] = await oneAgent('cursor', { keepSentText: true });
  for (const [index, text] of ['first job\non two lines', 'second job'].entries()) {
    expect(await send(fleet, 'mgr', text)).toMatchObject({ status: 'delivered' });
    await expect.poll(() => agent.events('turn-ended')).toHaveLength(index + 1);
  }
  expect(agent.received()).toEqual(['first job\non two lines', 'second job']);
});

test('a delivered message that a person recalled into the box is theirs', async () => {
  const [fleet, agent] = await oneAgent('claude');
  await send(fleet, 'mgr', 'run it again');
  await agent.draft('run it again');
  expect(await send(fleet, 'mgr', 'something else')).toMatchObject({ reason: 'draft', typed: false });
  expect(agent.events('cleared')).toEqual([]);
});

test('text over the limit stays in the inbox, and the agent is told how to read it', async () => {
  const [fleet, agent] = await oneAgent('grok');
  const text = brief(5000);
  const sent = await send(fleet, 'mgr', text);
  expect(sent).toMatchObject({ exitCode: 4, reason: 'too-long', evidence: null });
  expect(agent.received()).toEqual([expect.stringContaining(sent.readCommand)]);
  expect((await fleet.readback(['read', sent.id])).stdout).toBe(text);
});
