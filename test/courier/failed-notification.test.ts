import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDeck } from '../deck/driver.ts';
import { startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';

const DESKTOP = process.platform === 'darwin' ? 'osascript' : 'notify-send';

test('a failed notification shows in the deck and in doctor, until one succeeds or it is acknowledged', async () => {
  const fleet = await startFleet();
  const { HOME } = fleet.env;
  await (await fleet.standIn('mgr', 'claude')).scroll();
  mkdirSync(join(HOME, '.config/readback'), { recursive: true });
  writeFileSync(join(HOME, '.config/readback/config.toml'), `on_alarm = "test -e ${HOME}/mended"`);
  writeFileSync(join(HOME, DESKTOP), '#!/bin/sh\nexit 3\n', { mode: 0o755 });
  const deck = await openDeck(fleet, { height: 50, env: { PATH: `${HOME}:${fleet.env.PATH}` } });
  const complaints = async () =>
    (await fleet.readback(['doctor', '--json'])).json
      .filter(({ check }) => check === 'notification')
      .map(({ detail }) => detail.split('.')[0])
      .sort();
  const [desktop, hook] = ['The desktop notice failed: exit code 3', 'on_alarm failed: exit code 1'];

  await send(fleet, 'mgr', 'one', '--deadline', '1ms');
  for (const complaint of [desktop, hook]) await deck.shows(complaint);
  expect(await complaints()).toEqual([desktop, hook]);

  writeFileSync(join(HOME, 'mended'), '');
  await send(fleet, 'mgr', 'two', '--deadline', '1ms');
  await expect.poll(complaints).toEqual([desktop]);
  await expect.poll(deck.screen).not.toContain(hook);

  await deck.press('A');
  await expect.poll(complaints).toEqual([]);
});
