import { describe, expect, test } from 'vitest';
import { lacksSshd } from '../machines/sshd.ts';
import { enters, receipt, receiptFrom, send } from '../rig/mail.ts';
import { leaveMail, TEXTS } from './left-mail.ts';
import { RELEASES, V0_1 } from './releases.ts';

describe.skipIf(lacksSshd).each(RELEASES)('a ledger that $version wrote', (release) => {
  test('opens with its texts, receipts, timelines, alarms, keys and agents', async () => {
    const { fleet, agents, ids, receipts, alarms, acknowledged } = await leaveMail(release);
    const run = async (...args: string[]) => (await fleet.readback([...args, '--json'])).json;

    expect((await run('log')).map(({ id }) => id).sort()).toEqual(Object.values(ids).sort());
    for (const [name, id] of Object.entries(ids))
      expect((await fleet.readback(['read', id])).stdout).toBe(TEXTS[name]);
    // The prose of 0.1 has been reworded, and a new look may add to a timeline.
    for (const { detail, readCommand, updatedAt, timeline, ...facts } of receipts) {
      const current = await receipt(fleet, facts.id);
      expect(current).toMatchObject(release === V0_1 ? facts : { ...facts, detail });
      expect(current.timeline.slice(0, timeline.length)).toMatchObject(timeline);
    }

    const raised = await run('alarms');
    expect(alarms.map(({ to, cause }) => `${to} ${cause}`).sort()).toEqual([
      'away deadline',
      'lossy unconfirmed',
    ]);
    for (const alarm of alarms) expect(raised).toContainEqual(expect.objectContaining(alarm));
    for (const id of [ids.done, ids.gone, acknowledged[0].id])
      expect(raised.map(({ id }) => id)).not.toContain(id);

    expect(await receiptFrom(fleet, ['reply', ids.done])).toMatchObject(
      // 0.1 followed no turns.
      release === V0_1
        ? { exitCode: 7, outcome: 'unknown', answer: null }
        : { exitCode: 0, outcome: 'answered', answer: expect.stringContaining('Noted') },
    );
    expect((await fleet.readback(['report'])).stdout).toContain('Déjà vu');

    // In 0.1 a key was not its sender's own.
    const sender = release === V0_1 ? [] : ['--from', 'ops'];
    const again = await send(fleet, 'done', TEXTS.done, '--idempotency-key', 'brief-1', ...sender);
    expect(again).toMatchObject({ id: ids.done, status: 'delivered', repeat: true });
    expect(agents.done.received()).toEqual([TEXTS.done]);

    const listed = await run('ls');
    expect(listed).toContainEqual(expect.objectContaining({ name: 'gone', state: 'exited' }));
    expect(listed).toContainEqual(
      expect.objectContaining({ name: 'stuck', state: 'draft', draftId: ids.stuck }),
    );
    expect(listed).toContainEqual(expect.objectContaining({ name: 'build1:remote', state: 'unknown' }));
  });

  test('has its open mail carried on, and each message arrives once', async () => {
    const { fleet, mendLink, upgradeHost, agents, ids } = await leaveMail(release);
    const { away, busy, stuck, slow, lossy, orphan } = agents;
    await Promise.all([away.unscroll(), busy.finishTurn(), slow.catchUp(), orphan.catchUp()]);
    await upgradeHost();
    await mendLink();

    const courier = fleet.spawn(['courier']);
    // Text that is stuck in a box waits for a person's retry, which only presses the key.
    expect(await receiptFrom(fleet, ['retry', ids.stuck])).toMatchObject({ id: ids.stuck });
    const open = ['away', 'busy', 'stuck', 'slow', 'orphan', 'remote'];
    for (const name of open) {
      await expect.poll(agents[name].received, { message: name }).toEqual([TEXTS[name]]);
      expect(await receipt(fleet, ids[name], '--wait', '30s')).toMatchObject({
        to: expect.stringContaining(name),
        status: 'delivered',
      });
    }
    for (const name of open)
      await expect
        .poll(() => receiptFrom(fleet, ['reply', ids[name]]), { message: name })
        .toMatchObject({ exitCode: 0, outcome: 'answered', answer: expect.stringMatching(/\S/) });
    courier.kill();
    await courier;

    for (const name of [...open, 'done']) expect(agents[name].received(), name).toEqual([TEXTS[name]]);
    for (const agent of [busy, slow, lossy, orphan]) expect(enters(agent), agent.name).toBe(1);
    expect(enters(stuck)).toBe(release === V0_1 ? 1 : 4);
    expect(await receipt(fleet, ids.lossy)).toMatchObject({ status: 'unconfirmed' });
    expect((await fleet.readback(['inbox', '--json'])).json).toMatchObject([{ id: ids.lossy }]);
  });
});
