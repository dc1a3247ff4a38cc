import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { openDeck } from './driver.ts';

test('a retry from the inbox completes a broadcast, and its proof is the receiver’s screen', async () => {
  const fleet = await startFleet();
  const [api, web] = [await fleet.standIn('api', 'codex'), await fleet.standIn('web', 'grok')];
  await web.scroll();
  const deck = await openDeck(fleet);
  await deck.shows(/web +grok +scrolled/);

  await deck.press('Home', 'Space', 'End', 'Space');
  await deck.send('Freeze the branch');
  await deck.shows(/1 of 2 delivered.*web +inbox/s);
  expect(await deck.green()).toEqual([]);

  await deck.press('i', 'r');
  await deck.shows('Still not delivered: web is scrolled up');
  expect(web.bytes()).toBe('');

  await web.unscroll();
  await deck.press('Enter', 'r');
  await deck.shows(/delivered in .*Proof, from its screen.*│ │ [^\n]*Freeze the branch.*Timeline/s);
  await deck.press('q', 'q');
  await expect.poll(deck.green).toEqual(['✓', '2 of 2 delivered']);
  expect([api.received(), web.received()]).toEqual([['Freeze the branch'], ['Freeze the branch']]);
});

test('an unconfirmed message is typed again only after a yes', async () => {
  const fleet = await startFleet();
  const api = await fleet.standIn('api', 'claude', { faults: { dropSubmitted: 1 } });
  await fleet.readback(['send', 'api', 'Ship it']);
  const deck = await openDeck(fleet);
  await deck.shows(/api +unconfirmed/);
  const before = api.bytes();

  await deck.press('i', 'r', 'r');
  await deck.shows('may have arrived');
  expect([api.bytes(), api.received()]).toEqual([before, []]);

  await deck.press('y');
  await deck.shows(/api +delivered/);
  expect(api.received()).toEqual(['Ship it']);
});

test('a cancelled message leaves the inbox, and its recipient gets no byte', async () => {
  const fleet = await startFleet();
  const web = await fleet.standIn('web', 'grok');
  await web.scroll();
  await fleet.readback(['send', 'web', 'Never mind']);
  const deck = await openDeck(fleet);
  await deck.shows(/web +inbox/);

  await deck.press('i', 'x');
  await deck.shows(/web +cancelled/);
  await deck.press('q', 'i');
  await deck.shows('No message is waiting');
  expect([(await fleet.readback(['inbox', '--json'])).json, web.bytes()]).toEqual([[], '']);
});
