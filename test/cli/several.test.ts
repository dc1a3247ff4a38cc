import { expect, test } from 'vitest';
import { withApi } from '../../src/api/api.ts';
import { startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';

test('peek shows each agent of a glob under its name, and goes on past one that has exited', async () => {
  const fleet = await startFleet();
  const [api, old, web] = await Promise.all(
    ['api', 'old', 'web'].map((name) => fleet.standIn(name, 'claude')),
  );
  await Promise.all([api.say('From the api'), web.say('From the web')]);
  const alone = await fleet.readback(['peek', 'api']);
  expect(alone.stdout).not.toContain('==>');
  await old.exit();

  const { exitCode, stdout, stderr } = await fleet.readback(['peek', '*']);
  expect(stdout).toContain(`==> api <==\n${alone.stdout}`);
  expect(stdout).toMatch(/==> web <==\n.*From the web/s);
  expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: expect.stringContaining('old has exited') });
  expect(await fleet.readback(['peek', 'web,api', '--json'])).toMatchObject({
    exitCode: 0,
    json: [{ name: 'web' }, { name: 'api' }],
  });
});

test('an agent that goes between the listing and the peek does not hide the screens of the others', async () => {
  const fleet = await startFleet();
  await fleet.standIn('web', 'claude');
  const [{ key }] = (await fleet.readback(['ls', '--json'])).json;
  const peek = { operation: 'peek' as const, request: { keys: ['gone', key] } };
  const place = { socketPath: fleet.socket, home: fleet.env.READBACK_HOME, withoutConfig: true };
  expect(await withApi(place, (api) => api.runForLaptop(peek, {}))).toMatchObject([{ agent: { key } }]);
});

test('cancel checks every id first, and one that was delivered does not stop the others', async () => {
  const fleet = await startFleet();
  await fleet.standIn('web', 'claude');
  const arrived = await send(fleet, 'web', 'Now');
  const [one, two] = [
    await send(fleet, 'web', 'One', '--at', '1h'),
    await send(fleet, 'web', 'Two', '--at', '2h'),
  ];

  expect((await fleet.readback(['cancel', one.id, 'zzzzzz'])).exitCode).toBe(2);
  expect((await fleet.readback(['inbox', '--json'])).json).toHaveLength(2);
  expect(await fleet.readback(['cancel', one.id, arrived.id, two.id, '--json'])).toMatchObject({
    exitCode: 2,
    json: [{ id: one.id, status: 'cancelled' }, { error: 'delivered' }, { id: two.id, status: 'cancelled' }],
  });
});
