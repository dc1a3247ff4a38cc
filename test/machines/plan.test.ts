import { describe, expect, test } from 'vitest';
import { recordsOf } from '../rig/ledger.ts';
import { receipt, receiptFrom, send } from '../rig/mail.ts';
import { lacksSshd, startHosts } from './sshd.ts';

describe.skipIf(lacksSshd)('a plan for a host', () => {
  test('is carried out there while the link is down', async () => {
    const { here, there, relay } = await startHosts({ shared: true });
    const web = await there.standIn('web', 'claude', { faults: { holdTurns: true } });
    const api = await there.standIn('api', 'claude');
    const first = await send(here, 'build1:web', 'First');
    const second = await send(here, 'build1:api', 'Second', '--after', first.id);
    expect(second).toMatchObject({ exitCode: 4, reason: 'after', after: [first.id] });
    expect(second.detail).toContain(first.id);
    const timed = await send(here, 'build1:api', 'Timed', '--at', '8s');

    relay.set('down');
    there.spawn(['courier']);
    await expect.poll(api.received).toEqual(['Timed']);
    expect(api.events('submitted')[0].at).toBeGreaterThanOrEqual(timed.at);
    await web.answer('Done');
    await expect.poll(api.received).toEqual(['Timed', 'Second']);

    relay.set('up');
    expect(await receipt(here, second.id, '--wait', '30s')).toMatchObject({ status: 'delivered' });
  });

  test('that is held there says why, by the ids of this machine', async () => {
    const { here, there } = await startHosts({ shared: true });
    const web = await there.standIn('web', 'claude', { faults: { holdTurns: true } });
    const first = await send(here, 'build1:web', 'First');
    const follows = await send(here, 'build1:web', 'Follows', '--after', first.id);
    const waits = await send(here, 'build1:web', 'Waits', '--if-busy', 'inbox');
    expect(waits.detail).toBe('on build1, web is busy');
    await web.failTurn('400 Bad request');

    const entries = async () => (await here.readback(['report', '--json'])).json;
    const note = `it was to go after ${first.id}, whose turn failed`;
    await expect.poll(entries).toMatchObject([
      { id: first.id, outcome: 'failed' },
      {
        id: follows.id,
        heldBy: 'after',
        note,
        detail: `on build1, it is held until ${first.id} is answered, or until a retry: ${note}`,
      },
      { id: waits.id, heldBy: 'failure', note: `a turn before it failed (${first.id})` },
    ]);
    expect(web.received()).toEqual(['First']);
  });

  test('that is held there still waits for the other steps after a retry', async () => {
    const { here, there } = await startHosts({ shared: true });
    const web = await there.standIn('web', 'claude', { faults: { holdTurns: true } });
    const api = await there.standIn('api', 'claude');
    const dropped = await send(here, 'build1:api', 'Dropped', '--at', '2h');
    const build = await send(here, 'build1:web', 'Build');
    const release = await send(here, 'build1:api', 'Release', '--after', `${dropped.id},${build.id}`);
    await here.readback(['cancel', dropped.id]);

    const retried = await receiptFrom(here, ['retry', release.id]);
    expect(retried).toMatchObject({
      reason: 'after',
      detail: `on build1, it goes after the answer to ${build.id}`,
    });
    expect(api.received()).toEqual([]);

    await web.answer('Built');
    there.spawn(['courier']);
    await expect.poll(api.received).toEqual(['Release']);
  });

  test('goes once work that waited out a limit there has gone on by itself', async () => {
    const { here, there } = await startHosts({ shared: true });
    const web = await there.standIn('web', 'claude', {
      turns: [{ limit: { resetsInMs: 3_600_000, goesOn: true } }, { reply: 'Built.' }],
    });
    const { id } = await send(here, 'build1:web', 'Build');
    await send(here, 'build1:web', 'Release', '--after', id);
    await expect
      .poll(() => receipt(here, id))
      .toMatchObject({ outcome: 'blocked', waitsFor: 'usage-limit', resumesAt: expect.any(Number) });
    expect(web.received()).toEqual(['Build']);

    await web.goOn();
    expect((await here.readback(['reply', id, '--wait', '30s'])).stdout).toBe('Built.\n');
    there.spawn(['courier']);
    await expect.poll(web.received).toEqual(['Build', 'Release']);
  });

  test('keeps the kind of a failure there', async () => {
    const { here, there } = await startHosts({ shared: true });
    const web = await there.standIn('web', 'claude', { faults: { holdTurns: true } });
    const { id } = await send(here, 'build1:web', 'First');
    await web.failTurn("You've hit your session limit · resets 3am (UTC)");
    expect(await receiptFrom(here, ['reply', id, '--wait', '30s'])).toMatchObject({ outcome: 'failed' });
    expect(recordsOf(here)(id).failure).toBe('usage-limit');
  });

  test('is released by a retry, withdrawn by a cancel, and refused for a strange id', async () => {
    const { here, there } = await startHosts({ shared: true });
    const web = await there.standIn('web', 'claude');
    await here.standIn('local', 'claude');
    const early = await send(here, 'build1:web', 'Early', '--at', '30h', '--due', '40h');
    const never = await send(here, 'build1:web', 'Never', '--at', '2h');
    expect(early).toMatchObject({ exitCode: 4, reason: 'scheduled' });
    const [onHost] = (await there.readback(['inbox', '--json'])).json;
    for (const time of ['at', 'due']) expect(Math.abs(onHost[time] - early[time])).toBeLessThan(30_000);

    expect(await receiptFrom(here, ['cancel', never.id])).toMatchObject({ status: 'cancelled' });
    expect(await receiptFrom(here, ['retry', early.id])).toMatchObject({ status: 'delivered' });

    const local = await send(here, 'local', 'Here');
    for (const [target, id] of [
      ['build1:web', 'nosuch'],
      ['build1:web', local.id],
      ['local', early.id],
    ])
      expect(await send(here, target, 'Refused', '--after', id)).toMatchObject({ exitCode: 2 });
    expect((await here.readback(['log', '--json'])).json).toHaveLength(3);
    expect((await there.readback(['inbox', '--json'])).json).toEqual([]);
    expect(web.received()).toEqual(['Early']);
  });

  test('that is made while the link is down goes once, in order, and not before its time', async () => {
    const { here, there, relay } = await startHosts({ shared: true });
    const web = await there.standIn('web', 'claude', { faults: { holdTurns: true } });
    const api = await there.standIn('api', 'claude');
    relay.set('down');
    const first = await send(here, 'build1:web', 'First');
    const second = await send(here, 'build1:api', 'Second', '--after', first.id);
    const third = await send(here, 'build1:api', 'Third', '--after', second.id);
    const timed = await send(here, 'build1:api', 'Timed', '--at', '2h');
    const dropped = await send(here, 'build1:web', 'Dropped');
    const orphan = await send(here, 'build1:api', 'Orphan', '--after', dropped.id);
    await here.readback(['cancel', dropped.id]);
    for (const planned of [second, timed])
      expect(planned).toMatchObject({ exitCode: 4, reason: 'unreachable' });

    relay.set('up');
    there.spawn(['courier']);
    expect(await receipt(here, third.id)).toMatchObject({
      reason: 'after',
      detail: expect.stringContaining(second.id),
    });
    expect(await receipt(here, timed.id)).toMatchObject({ reason: 'scheduled' });
    expect(await receipt(here, orphan.id)).toMatchObject({
      reason: 'held',
      detail: expect.stringContaining(dropped.id),
    });
    expect(api.received()).toEqual([]);

    await web.answer('Done');
    await expect.poll(api.received).toEqual(['Second', 'Third']);
    await here.readback(['retry', orphan.id]);
    await expect.poll(api.received).toEqual(['Second', 'Third', 'Orphan']);
    expect(web.received()).toEqual(['First']);
  });
});
