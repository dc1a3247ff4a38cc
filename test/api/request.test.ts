import { expect, test } from 'vitest';
import { readMailOptions } from '../../src/delivery/request.ts';
import { startConsumer } from '../library/consumer.ts';
import { connect } from '../mcp/client.ts';
import { startFleet } from '../rig/fleet.ts';

const on = (day: number, hour: number) => new Date(2026, 5, day, hour).getTime();

test.each([
  [{ due: '06:00' }, on(1, 6)],
  [{ at: '22:00', due: '06:00' }, on(2, 6)],
  [{ at: '30h', due: '12:00' }, on(2, 12)],
  [{ at: '1h', due: '3h' }, on(1, 8)],
])('at 05:00, %j is due when its sender means', (given, due) => {
  expect(readMailOptions(given, on(1, 5)).due).toBe(due);
});

test('every entry refuses a message that would be due before it goes, in the same words', async () => {
  const fleet = await startFleet();
  const [web, { call }, { evaluate }] = await Promise.all([
    fleet.standIn('web', 'claude'),
    connect(fleet),
    startConsumer(fleet),
  ]);
  const viaCli = async (command: string) =>
    (await fleet.readback([command, 'web', 'Hi', '--at', '2h', '--due', '1h', '--json'])).json[0];
  const viaMcp = async (tool: string) =>
    (await call(tool, { to: 'web', text: 'Hi', at: '2h', due: '1h' })).data;
  const viaLibrary = (name: string) =>
    evaluate(`return readback.${name}('web', 'Hi', { at: Date.now() + 7.2e6, due: new Date(Date.now() + 3.6e6) })
      .catch(({ code, message }) => ({ error: code, detail: message }));`);

  for (const via of [viaCli, viaMcp, viaLibrary])
    for (const name of ['send', 'ask'])
      expect(await via(name)).toEqual({
        error: 'usage',
        detail: expect.stringMatching(
          /^It would be due at .*, but goes only at .*\. Set a later due time\.$/,
        ),
      });
  expect((await fleet.readback(['log', '--json'])).json).toEqual([]);
  expect(web.bytes()).toBe('');
});
