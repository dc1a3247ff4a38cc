import { expect, test } from 'vitest';
import { shellQuote } from '../../src/system/text.ts';
import { startFleet } from '../rig/fleet.ts';
import { writePlan } from '../rig/plans.ts';
import { openDeck } from './driver.ts';

test('at 45 columns, a plan is mended from the deck: an interrupt, an edit and a resume', async () => {
  const fleet = await startFleet();
  const [api, docs] = await Promise.all([fleet.standIn('api', 'claude'), fleet.standIn('docs', 'claude')]);
  await api.fault({ holdTurns: true });
  const steps = {
    fix: { to: 'api', text: 'Fix the cart' },
    note: { to: 'docs', after: ['fix'], text: 'Note it' },
  };
  await fleet.readback(['run', writePlan(fleet, { steps })]);
  const env = { EDITOR: `f() { echo ' briefly' >> "$1"; }; f` };
  const deck = await openDeck(fleet, { width: 45, height: 30, env });
  await deck.shows(/night 0.*api .*busy/s);
  await deck.press('I');
  await deck.shows('Interrupt api?');
  await deck.press('y');
  await deck.shows('Interrupted api.');

  await deck.press('p');
  await deck.shows(/▸ ! fix +api +interrupted.*└ note/s);
  await deck.press('Down', 'e');
  await deck.shows('Changed the message to docs');
  await api.fault({ holdTurns: false });
  await deck.press('Up', 'r');
  await deck.shows('Resume api');
  await deck.press('Enter');
  await expect.poll(docs.received).toEqual(['Note it briefly']);
  await deck.shows(/2 of 2.*✓ fix.*✓ └ note/s);
});

test('an agent is started, stopped and brought back', async () => {
  const fleet = await startFleet();
  const api = fleet.unstartedStandIn('claude', { turns: [] });
  const deck = await openDeck(fleet);
  await deck.press('S');
  for (const [title, text] of [
    ['its name', 'api'],
    ['Its command', api.argv.map(shellQuote).join(' ')],
    ['Its folder', api.folder],
  ]) {
    await deck.shows(title);
    await deck.press('C-u');
    await deck.paste(text);
    await deck.press('Enter');
  }
  await deck.shows('api is ready');
  await deck.shows(/▸ ○ api/);
  await deck.press('X');
  await deck.shows('Stop api?');
  await deck.press('y');
  await deck.shows(/▸ × api .*exited.*Stopped api/s);
  await deck.press('R');
  await deck.shows(/▸ ○ api .*api is ready/s);
  expect(api.events('started')).toHaveLength(2);
});
