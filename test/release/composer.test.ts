import { expect, test } from 'vitest';
import { openDeck } from '../deck/driver.ts';
import { startFleet, withBuild } from '../rig/fleet.ts';
import { liveProcesses } from '../rig/processes.ts';
import { RELEASES } from './releases.ts';
import { startDeck } from './setting.ts';

test.each(RELEASES)(
  'unsent text from the deck of $version comes back, and so does its history',
  async ({ dist }) => {
    const fleet = await startFleet();
    const [api, web] = await Promise.all([fleet.standIn('api', 'claude'), fleet.standIn('web', 'claude')]);
    const released = await startDeck(withBuild(fleet, dist), 'released');
    await released.shows(/web.*idle/);
    await released.press('j');
    await released.shows('To web');
    await released.press('Enter');
    await released.shows('enter send');
    await released.paste('An earlier order');
    await released.press('Enter');
    await released.shows(/web +delivered/);
    await released.paste('Half a thought');
    await released.shows('Half a thought');
    const pid = Number(await released.fact('pane_pid'));
    await released.press('Escape');
    await released.shows('enter compose');
    await released.press('q');
    await expect.poll(async () => (await liveProcesses()).some((each) => each.pid === pid)).toBe(false);

    const deck = await openDeck(fleet);
    await deck.shows('Half a thought');
    await deck.shows(/web.*idle/);
    await deck.press('Enter');
    await deck.shows('enter send');
    await deck.paste(', finished');
    await deck.shows('Half a thought, finished');
    await deck.press('Enter');
    await expect.poll(web.received).toEqual(['An earlier order', 'Half a thought, finished']);

    await deck.press('Enter');
    await deck.shows('enter send');
    await deck.press('Up', 'Up');
    await deck.paste(', again');
    await deck.shows('An earlier order, again');
    expect(api.received()).toEqual([]);
  },
);
