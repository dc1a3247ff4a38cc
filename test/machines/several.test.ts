import { describe, expect, test } from 'vitest';
import { receiptFrom, send } from '../rig/mail.ts';
import { lacksSshd, startHosts } from './sshd.ts';

describe.skipIf(lacksSshd)('agents here and on a host', () => {
  test('share a peek, a wait for any of them, and a report that says when the host is down', async () => {
    const { here, there, relay } = await startHosts({ shared: true });
    const held = { faults: { holdTurns: true } } as const;
    const [near, api, web] = await Promise.all([
      here.standIn('near', 'claude', held),
      there.standIn('api', 'claude', held),
      there.standIn('web', 'claude', held),
    ]);
    const { id } = await send(here, 'build1:api', 'Migrate');
    await Promise.all([near.holdTurn(), web.holdTurn()]);
    expect((await here.readback(['peek', 'near,build1:*'])).stdout.match(/==> .* <==/g).sort()).toEqual([
      '==> build1:api <==',
      '==> build1:web <==',
      '==> near <==',
    ]);

    const waiting = here.readback(['wait', 'near,build1:*', '--any', '--timeout', '60s', '--json']);
    await web.finishTurn();
    expect(await waiting).toMatchObject({ exitCode: 0, json: [{ name: 'build1:web', reached: true }] });

    expect(await receiptFrom(here, ['report'])).toMatchObject({ outcome: 'working', problems: [] });
    relay.set('down');
    expect(await receiptFrom(here, ['report'])).toMatchObject({
      problems: ['unknown'],
      note: expect.stringMatching(/^last seen working; .*build1/),
      remedy: `readback receipt ${id}`,
    });
    expect(api.received()).toEqual(['Migrate']);
  });
});
