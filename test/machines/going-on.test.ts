import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { receipt, receiptFrom, send } from '../rig/mail.ts';
import { lacksSshd, startHosts } from './sshd.ts';

describe.skipIf(lacksSshd)('work on a host', () => {
  test('that failed and is finished there becomes answered here, and frees mail that had not crossed', async () => {
    const { here, there, relay } = await startHosts({ shared: true });
    const [web, api] = await Promise.all([
      there.standIn('web', 'claude', { turns: [{ ends: 'login' }, { reply: 'Mended.' }] }),
      there.standIn('api', 'claude'),
    ]);
    const first = await receiptFrom(here, ['ask', 'build1:web', 'Mend the cart']);
    expect(first).toMatchObject({ outcome: 'failed', failure: 'auth' });
    relay.set('down');
    const next = await send(here, 'build1:api', 'Release it', '--after', first.id);

    const [{ id }] = (await there.readback(['log', '--json'])).json;
    await there.readback(['resume', id]);
    await there.readback(['reply', id, '--wait', '30s']);
    relay.set('up');
    here.spawn(['courier']);
    there.spawn(['courier']);

    await expect.poll(api.received).toEqual(['Release it']);
    expect(await receipt(here, first.id)).toMatchObject({ outcome: 'answered' });
    expect(await receipt(here, next.id)).toMatchObject({ status: 'delivered' });
    expect((await here.readback(['alarms', '--json'])).json).toEqual([]);
    expect(web.received()).toHaveLength(2);
  });

  test('that was held before it crossed goes once the message before it is sent after all', async () => {
    const { here, there, relay } = await startHosts({ shared: true });
    const web = await there.standIn('web', 'claude');
    relay.set('down');
    const first = await send(here, 'build1:web', 'First');
    const second = await send(here, 'build1:web', 'Second', '--after', first.id);
    await here.readback(['cancel', first.id]);
    relay.set('up');
    expect(await receipt(here, second.id)).toMatchObject({ reason: 'held' });
    const alarms = async () => (await here.readback(['alarms', '--json'])).json;
    expect(await alarms()).toMatchObject([{ id: second.id, cause: 'held' }]);

    await here.readback(['retry', first.id]);
    here.spawn(['courier']);
    there.spawn(['courier']);

    await expect.poll(web.received).toEqual(['First', 'Second']);
    expect(await alarms()).toEqual([]);
  });

  test('that stalls raises the alarm here', async () => {
    const { here, there } = await startHosts({ shared: true });
    const config = join(there.env.HOME, '.config/readback/config.toml');
    writeFileSync(config, `stall_after = "1s"\n${readFileSync(config, 'utf8')}`);
    await there.standIn('web', 'claude', { turns: [{ ends: 'hang' }] });
    const { id } = await send(here, 'build1:web', 'Think');
    there.spawn(['courier']);

    const alarms = async () => (await here.readback(['alarms', '--json'])).json;
    await expect.poll(alarms).toMatchObject([{ id, cause: 'stalled' }]);
  });
});
