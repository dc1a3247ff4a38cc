import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { enters, send } from '../rig/mail.ts';
import { canMount, smallDisk } from './disk.ts';
import { expectFailure } from './failure.ts';

describe.skipIf(!canMount)('a state folder on a disk of its own', () => {
  test.each([
    ['fill', 'disk-full', 'free some space'],
    ['makeReadOnly', 'ledger-unusable', 'READBACK_HOME'],
  ])('after %s, a send is refused, and the mail can still be read', async (mishap, error, remedy) => {
    const fleet = await startFleet();
    const [agent, disk] = await Promise.all([fleet.standIn('mgr', 'claude'), smallDisk(fleet)]);
    await agent.scroll();
    const [{ id }] = (await disk.readback('send', 'mgr', 'Sent in good time', '--json')).json;
    await agent.unscroll();
    await disk[mishap]();

    expectFailure(await disk.readback('send', 'mgr', 'Sent too late', '--json'), error, remedy);
    expect(agent.bytes()).toBe('');
    expect(await disk.readback('read', id)).toMatchObject({ exitCode: 0, stdout: 'Sent in good time' });
    expect(await disk.readback('inbox', '--json')).toMatchObject({ exitCode: 0, json: [{ id }] });
  });

  test('a disk that fills in mid-send stops the press, and the send goes on once there is room', async () => {
    const fleet = await startFleet();
    const agent = await fleet.standIn('mgr', 'claude', { faults: { pasteLag: 'held' } });
    const disk = await smallDisk(fleet);
    const sending = disk.readback('send', 'mgr', 'Run the tests again', '--json');
    await expect.poll(agent.bytes).toContain('Run the tests again');
    await disk.fill();
    await agent.catchUp();

    const { exitCode, json } = await sending;
    expect({ exitCode, ...json[0] }).toMatchObject({ exitCode: 4, reason: 'error', typed: true });
    expect(json[0].detail).toContain('free some space');
    expect(enters(agent)).toBe(0);

    await disk.free();
    expect(await disk.readback('receipt', json[0].id)).toMatchObject({ exitCode: 0 });
    expect(agent.received()).toEqual(['Run the tests again']);
  });
});

test('a message that does not fit under a file-size limit is refused whole', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  await agent.scroll();
  const { id } = await send(fleet, 'mgr', 'Sent in good time');
  await agent.unscroll();

  const command = [process.execPath, join(fleet.dist, 'readback.js'), 'send', 'mgr', '--json'];
  const options = { env: fleet.env, extendEnv: false, input: 'word '.repeat(150_000), reject: false };
  const result = await execa('sh', ['-c', 'ulimit -f 400; exec "$@"', 'sh', ...command], options);

  expectFailure({ ...result, json: [JSON.parse(result.stdout)] }, 'disk-full', 'free some space');
  expect(agent.bytes()).toBe('');
  expect((await fleet.readback(['log', '--json'])).json).toMatchObject([{ id }]);
});
