import { describe, expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { brief, enters, receipt, receiptFrom, runAsPrinted, send } from '../rig/mail.ts';

describe.each(['claude', 'codex', 'cursor', 'grok'])('%s', (kind) => {
  // Codex does not fold this brief. A stand-in keeps no transcript, so the screen must have room for its start.
  test('takes one line and a 40-line brief, once each', async () => {
    const fleet = await startFleet();
    const agent = await fleet.standIn('mgr', kind, { height: kind === 'codex' ? 60 : 24 });
    for (const text of ['Run the tests', brief(40)]) {
      await expect.poll(async () => (await fleet.readback(['ls', '--json'])).json[0].state).toBe('idle');
      expect(await send(fleet, 'mgr', text)).toMatchObject({
        exitCode: 0,
        status: 'delivered',
        reason: null,
        to: 'mgr',
        typed: true,
        evidence: { kind: 'echo' },
      });
    }
    expect(agent.received()).toEqual(['Run the tests', brief(40)]);
  });

  test('queues once when busy, and turns green only when the message is taken', async () => {
    const fleet = await startFleet();
    const agent = await fleet.standIn('mgr', kind);
    await agent.holdTurn();
    const before = agent.received();

    const sent = await send(fleet, 'mgr', 'File your report by six', '--if-busy', 'queue');
    expect(sent).toMatchObject({ exitCode: 3, status: 'pending', evidence: null });
    expect(await receipt(fleet, sent.id)).toMatchObject({ exitCode: 3, status: 'pending' });
    expect(agent.received()).toEqual(before);

    await agent.finishTurn();
    expect(await receipt(fleet, sent.id, '--wait', '20s')).toMatchObject({
      exitCode: 0,
      status: 'delivered',
    });
    expect(agent.received()).toEqual([...before, 'File your report by six']);
    expect(agent.events('turn-cut')).toEqual([]);
  });
});

test('an id is not a delivery: the exit is non-zero, and the printed command reads the text', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude', { faults: { dropSubmitted: 1 } });
  const text = 'Line one; $(date) `id`\n\n  line three';

  const { exitCode, stdout } = await fleet.readback(['send', 'mgr', text]);
  expect(agent.received()).toEqual([]);
  expect(exitCode).toBe(5);
  const [, command, id] = /read it: +(.* read (\w+))$/m.exec(stdout);
  expect(await runAsPrinted(fleet, command)).toMatchObject({ exitCode: 0, stdout: text });
  expect(await receipt(fleet, id)).toMatchObject({ exitCode: 5, status: 'unconfirmed', reason: 'no-echo' });
});

// Not Cursor: it is pressed again only if no second passed between captures, which a loaded machine cannot promise.
test('an agent that swallows the Enter after a folded paste is pressed again', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude', { faults: { swallowAfterFold: 1 } });
  const text = `${'A long first line. '.repeat(50)}\nAnd a second.`;

  const sent = await send(fleet, 'mgr', text);
  expect([sent.exitCode, agent.received(), enters(agent)]).toEqual([0, [text], 2]);
  // A press is recorded before it is made, and a key is logged after, so no delay can shorten this.
  const { timeline } = await receipt(fleet, sent.id);
  const sinceFirst = agent.events('submitted')[0].at - timeline.find(({ kind }) => kind === 'pressing').at;
  expect(sinceFirst).toBeGreaterThanOrEqual(1500);
});

test('after three ignored presses the text stays in the box, and retry presses without pasting', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude', { faults: { swallowEnters: 3 } });

  const sent = await send(fleet, 'mgr', brief(10));
  expect(sent).toMatchObject({ exitCode: 4, status: 'inbox', reason: 'not-submitted', typed: true });
  expect(sent.detail).toContain('still in its box');
  expect([enters(agent), agent.received()]).toEqual([3, []]);
  expect((await fleet.readback(['ls', '--json'])).json).toMatchObject([{ state: 'draft', draftId: sent.id }]);

  expect(await receiptFrom(fleet, ['retry', sent.id])).toMatchObject({ exitCode: 0, id: sent.id });
  expect(agent.received()).toEqual([brief(10)]);
  expect(agent.bytes().split('\x1b[200~')).toHaveLength(2);
});

test("a busy Cursor that holds a queued message is not stuck, and one that holds a person's draft is", async () => {
  const fleet = await startFleet();
  const ours = await fleet.standIn('ours', 'cursor', { faults: { keepQueuedText: true } });
  const theirs = await fleet.standIn('theirs', 'cursor');
  await Promise.all([ours.holdTurn(), theirs.holdTurn()]);
  const { id } = await send(fleet, 'ours', 'Ship the fix tonight');
  const list = async () => (await fleet.readback(['ls', '--json'])).json;
  await list();
  await theirs.draft('Half a thought');

  await expect
    .poll(list, { interval: 1000 })
    .toContainEqual(expect.objectContaining({ name: 'theirs', stuck: true }));
  expect((await list())[0]).toMatchObject({ state: 'busy', draftId: id, stuck: false });
  expect((await fleet.readback(['ls', '--summary'])).stdout).toContain('1 stuck');
});

test('a busy Cursor that keeps showing the message gets one press and one copy', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'cursor', { faults: { keepQueuedText: true } });
  await agent.holdTurn();

  const sent = await send(fleet, 'mgr', 'Ship the fix tonight');
  expect(sent).toMatchObject({ exitCode: 3, status: 'pending' });
  expect(await receiptFrom(fleet, ['retry', sent.id])).toMatchObject({ exitCode: 3 });
  expect([enters(agent), agent.queued()]).toEqual([1, ['Ship the fix tonight']]);
  expect((await fleet.readback(['inbox', '--json'])).json).toMatchObject([
    { id: sent.id, status: 'pending' },
  ]);
  expect((await runAsPrinted(fleet, sent.readCommand)).stdout).toBe('Ship the fix tonight');
});

test("Claude's no-break space reads as an empty box", async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  expect(await agent.screen()).toContain('❯\u00a0');
  expect((await fleet.readback(['ls', '--json'])).json).toMatchObject([{ state: 'idle', draft: '' }]);
});
