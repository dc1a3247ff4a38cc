import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { SHOWN_MS } from '../../src/deck/dialog/guard.ts';
import { startFleet } from '../rig/fleet.ts';
import { openDeck } from './driver.ts';

async function deckWithAgent(kind, options?) {
  const fleet = await startFleet();
  const api = await fleet.standIn('api', kind);
  const deck = await openDeck(fleet, options);
  await deck.shows(/api +\w+ +idle/);
  return { fleet, api, deck };
}

test('a dialog is answered by typing through, and gets those bytes alone', async () => {
  const { api, deck } = await deckWithAgent('claude');
  await api.openDialog('rm -rf build');
  await deck.shows('1 blocked');
  await deck.press('t');
  await deck.shows(/Your keys go to api.*rm -rf build/s);
  await deck.press('Enter');
  await expect.poll(() => api.events('dialog-answered')).toHaveLength(1);
  await deck.shows(/The dialog of api has closed.*enter compose/s);
  expect(api.bytes()).toBe('\r');
});

test('one key answers each dialog in turn, and a word answers none', async () => {
  const { fleet, api, deck } = await deckWithAgent('grok');
  const web = await fleet.standIn('web', 'claude');
  await api.openDialog('npm publish');
  await web.openDialog('rm -rf build');
  await deck.shows(/2 blocked.*api asks.*npm publish.*y allow once {2}d deny {2}1-\d choose/s);
  await deck.type('day');
  await deck.shows('y was ignored');

  // The rule under test is itself a length of time, which no condition on the screen can stand for.
  const read = () => setTimeout(SHOWN_MS * 3);
  await read();
  expect(api.bytes()).toBe('');
  await deck.press('y');
  await deck.shows(/web asks.*rm -rf build.*api: allowed once/s);
  await read();
  await deck.press('d');
  await deck.shows('web: denied');
  const choices = (agent) => agent.events('chose-allow', 'chose-always', 'chose-deny');
  expect(choices(api)).toMatchObject([{ event: 'chose-allow', text: 'npm publish' }]);
  expect(choices(web)).toMatchObject([{ event: 'chose-deny', text: 'rm -rf build' }]);
});

test('a draft is submitted after a yes, and only then is it green', async () => {
  const { api, deck } = await deckWithAgent('claude');
  await api.draft('Ship the release');
  await deck.shows('s submit');
  await deck.press('s');
  await deck.shows(/Submit this draft of api.*Ship the release/s);
  expect(api.bytes()).toBe('');
  await deck.press('y');
  await deck.shows('was delivered');
  expect(api.received()).toEqual(['Ship the release']);
  await expect.poll(deck.green).toEqual(['✓', 'delivered']);
});

test('a draft that changed after it was shown is left alone, and then cleared', async () => {
  const { api, deck } = await deckWithAgent('codex');
  await api.draft('Ship it');
  await deck.shows('x clear');
  await deck.press('x');
  await deck.shows('Clear this draft');
  await api.draft(' later');
  await deck.shows('Ship it later');
  await deck.press('y');
  await deck.shows('Not cleared');
  expect(api.bytes()).toBe('');

  await deck.press('x');
  await deck.shows('Clear this draft');
  await deck.press('y');
  await deck.shows(/api +codex +idle.*Cleared the draft/s);
  expect(api.received()).toEqual([]);
});

test('a scrolled pane is returned to the bottom, and an agent renamed', async () => {
  const { fleet, api, deck } = await deckWithAgent('grok');
  await api.scroll();
  await deck.shows('b to bottom');
  await deck.press('b');
  await deck.shows(/api +grok +idle.*back at the bottom/s);
  await deck.type('r\x15billing\r');
  await deck.shows('○ billing');
  expect((await fleet.readback(['ls', '--json'])).stdout).toContain('"billing"');
});

test('under the C locale it draws in ASCII, and takes the mouse', async () => {
  const { deck } = await deckWithAgent('claude', { env: { LC_ALL: 'C' } });
  expect(await deck.screen()).toMatch(/^[ -~\n]+$/);
  expect(await deck.fact('mouse_sgr_flag')).toBe('1');
  await deck.type('\x1b[<0;10;34M');
  await deck.shows('enter send');
});
