import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { openDeck } from './driver.ts';

async function composing(options = {}) {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude');
  const deck = await openDeck(fleet, options);
  await deck.press('Enter');
  await deck.shows('enter send');
  return { fleet, agent, deck };
}

test('unsent text comes back after a crash, and sent text does not', async () => {
  const { fleet, agent, deck } = await composing();
  await deck.type('half a thought');
  await deck.shows('half a thought');
  process.kill(await deck.pid(), 'SIGKILL');
  await fleet.tmux('kill-session', '-t', deck.pane);

  const second = await openDeck(fleet);
  await second.press('Enter');
  await second.shows('enter send');
  await second.type(', finished');
  await second.shows('half a thought, finished');
  await second.press('Enter');
  await expect.poll(agent.received).toEqual(['half a thought, finished']);
  await second.shows(/ delivered/);
  await fleet.tmux('kill-session', '-t', second.pane);
  await (await openDeck(fleet)).shows('Press Enter to write a message');
});

test('Up recalls a sent message, and what was being written is back after it is sent', async () => {
  const { agent, deck } = await composing();
  await deck.type('first order');
  await deck.shows('first order');
  await deck.press('Enter');
  await deck.shows(/ delivered/);
  await deck.press('Enter');
  await deck.shows('enter send');
  await deck.type('not yet sent');
  await deck.shows('not yet sent');
  await deck.press('Up', 'Down', 'Up');
  await deck.press('Enter');
  await expect.poll(agent.received).toEqual(['first order', 'first order']);
  await deck.shows('not yet sent');
});

test('$EDITOR rewrites the text, and sends nothing', async () => {
  const { agent, deck } = await composing({ env: { EDITOR: `f() { echo ' and more' >> "$1"; }; f` } });
  await deck.type('some');
  await deck.press('C-g');
  await deck.shows('some and more');
  expect(agent.bytes()).toBe('');
  await deck.press('Enter');
  await expect.poll(agent.received).toEqual(['some and more']);
});

test('a file is found by Tab and inserted, and a missing one loses nothing', async () => {
  const { fleet, agent, deck } = await composing();
  mkdirSync(join(fleet.dir, 'my briefs'));
  writeFileSync(join(fleet.dir, 'my briefs/night.md'), Buffer.from('\ufeffcafé\r\nplan\r\n', 'utf16le'));
  await deck.type('Read: ');
  await deck.press('C-o', 'x');
  await deck.shows(/Insert a file.*\n│ x /);
  await deck.press('Enter');
  await deck.shows('no such file');
  await deck.press('BSpace', 'm', 'Tab', 'Tab');
  await deck.shows('my briefs/night.md');
  await deck.press('Enter');
  await deck.shows('Read: café');
  await deck.press('Enter');
  await expect.poll(agent.received).toEqual(['Read: café\nplan']);
});

test('before a send, it says what will happen to each recipient', async () => {
  const fleet = await startFleet();
  await fleet.standIn('a-idle', 'claude');
  await (await fleet.standIn('b-busy', 'codex')).holdTurn();
  await (await fleet.standIn('c-read', 'grok')).scroll();
  const deck = await openDeck(fleet, { width: 80, height: 24 });
  await deck.press('Space', 'Down', 'Space', 'Down', 'Space', 'Enter');
  expect(await deck.shows('will be typed · a-idle')).toMatch(/inbox: scrolled up · c-read.*queued · b-busy/s);
});

test('a busy agent with older mail is forecast as the inbox, and so it turns out', async () => {
  const { fleet, agent, deck } = await composing();
  await agent.holdTurn();
  await deck.shows(/ queued ╯/);
  await fleet.readback(['send', 'api', 'older', '--if-busy', 'inbox']);
  await deck.shows('inbox: has older mail');
  await deck.paste('newer');
  await deck.press('Enter');
  await deck.shows('api has older mail');
});

test('a command that is planned after a brief runs once that is answered, and the conversation outlasts the agent', async () => {
  const { agent, deck } = await composing();
  await agent.fault({ holdTurns: true });
  await deck.paste('Fix the cart');
  await deck.press('Enter');
  await deck.shows('delivered · working');
  await deck.paste('/compact');
  await deck.press('C-r', 'C-t', 'Down', 'Down', 'Down', 'Down');
  await deck.shows(/▸ After +\[ \] api/);
  await deck.press('Enter');
  await deck.shows(/goes after api has answered.*own command/s);
  await deck.press('Enter');
  await deck.shows(/api +inbox.*\/compact/);
  expect(agent.bytes()).not.toContain('compact');

  await agent.finishTurn();
  await expect
    .poll(() => agent.events('slash-command'))
    .toEqual([expect.objectContaining({ text: expect.stringMatching(/^\/compact/) })]);
  await agent.steer({ do: 'exit' });
  await deck.shows(/api .*exited/);
  await deck.press('v');
  await deck.shows(/api · exited.*answered.*Fix the cart.*Noted\..*\/compact/s);
});
