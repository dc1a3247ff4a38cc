import { join } from 'node:path';
import { expect, test } from 'vitest';
import { announce } from '../../src/system/tmux/client.ts';
import { Tmux } from '../../src/system/tmux/tmux.ts';
import { startFleet } from '../rig/fleet.ts';
import { openDeck } from './driver.ts';

/** The operator's terminal is a pane of a second tmux, so that the fleet's server has a real client. */
async function operatorRuns(argv) {
  const outer = await startFleet();
  await outer.tmux('set', '-g', 'prefix', 'None');
  return outer.open('terminal', ['env', '-u', 'TMUX', '-u', 'TMUX_PANE', ...argv], {
    width: 110,
    height: 32,
  });
}

const clientPane = (fleet) => fleet.tmux('list-clients', '-F', '#{pane_id}');

test('inside tmux, g switches the client to the pane, and the keys that it names lead back', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude');
  const deck = await openDeck(fleet);
  const terminal = await operatorRuns(['tmux', '-u', '-S', fleet.socket, 'attach', '-t', 'deck']);
  await terminal.shows('1 agent');

  await terminal.press('g');
  await expect.poll(() => clientPane(fleet)).toBe(agent.pane);
  await terminal.shows('C-b L leads back');
  await terminal.press('C-b', 'L');
  await expect.poll(() => clientPane(fleet)).toBe(deck.pane);
  expect(agent.bytes()).toBe('');
});

test('outside tmux, g attaches, and detaching returns to the deck', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude');
  const terminal = await operatorRuns([
    process.execPath,
    join(fleet.dist, 'readback.js'),
    '-S',
    fleet.socket,
  ]);
  await terminal.shows('1 agent');

  await terminal.press('g');
  await expect.poll(() => clientPane(fleet)).toBe(agent.pane);
  await terminal.type('typed there');
  await expect.poll(agent.bytes).toBe('typed there');
  await terminal.press('C-b', 'd');
  await terminal.shows(/1 agent.*typed there/s);
  await terminal.shows(/^ readback.*\n([╭│╰].{108}[╮│╯]\n){30}.*\? help$/);
});

test('inside another tmux, the keys that g names pass through it', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude');
  const around = await startFleet();
  await around.open('deck', [process.execPath, join(fleet.dist, 'readback.js'), '-S', fleet.socket]);
  const terminal = await operatorRuns(['tmux', '-u', '-S', around.socket, 'attach', '-t', 'deck']);
  await terminal.shows('1 agent');

  await terminal.press('g');
  await expect.poll(() => clientPane(fleet)).toBe(agent.pane);
  await terminal.shows('C-b C-b d leads back');
  // Keys that come within a millisecond of each other are a paste to tmux, and no prefix.
  for (const server of [around, fleet]) await server.tmux('set', '-g', 'assume-paste-time', '0');
  await terminal.press('C-b', 'C-b', 'd');
  await terminal.shows('1 agent');
});

test('from a popup, g closes it over the pane', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude');
  await fleet.open('home', ['sh']);
  const deck = `'${process.execPath}' '${join(fleet.dist, 'readback.js')}'`;
  await fleet.tmux('bind-key', '-n', 'R', 'display-popup', '-E', '-w', '90%', '-h', '90%', deck);
  const terminal = await operatorRuns(['tmux', '-u', '-S', fleet.socket, 'attach', '-t', 'home']);
  await expect.poll(() => clientPane(fleet)).not.toBe('');
  await terminal.press('R');
  await terminal.shows('1 agent');

  await terminal.press('g');
  await expect.poll(() => clientPane(fleet)).toBe(agent.pane);
  await expect.poll(terminal.screen).not.toContain('1 agent');
});

test('a status message stays text', async () => {
  const fleet = await startFleet();
  await fleet.standIn('api', 'claude');
  const terminal = await operatorRuns(['tmux', '-u', '-S', fleet.socket, 'attach']);
  await expect.poll(() => clientPane(fleet)).not.toBe('');
  const text = '-p #(echo ran) #{pid} 100%H;';
  await announce(new Tmux({ socketPath: fleet.socket }), text);
  expect(await terminal.shows('100%')).toContain(text);
});
