import { describe, expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { openDeck } from './driver.ts';

const DELIVERED = ['✓', 'delivered'];

describe('sending from the deck', () => {
  test('a brief arrives once, and only then is its receipt green', async () => {
    const fleet = await startFleet();
    const api = await fleet.standIn('api', 'claude');
    await api.holdTurn();
    const deck = await openDeck(fleet);
    await deck.shows(/▸ ◐ api +claude +busy/);

    await deck.press('Enter');
    await deck.type('First line');
    await deck.press('M-Enter');
    await deck.type('二行目');
    await deck.shows(/二行目.*2 lines/s);
    await deck.press('Enter');
    await deck.shows(/api +pending/);
    expect([api.received(), await deck.green()]).toEqual([[], []]);

    await api.finishTurn();
    await expect.poll(deck.green).toEqual(DELIVERED);
    expect(api.received().filter((text) => text.includes('First'))).toEqual(['First line\n二行目']);
  });

  test('of two marked agents, the scrolled one gets no byte, and its receipt says how to read it', async () => {
    const fleet = await startFleet();
    const [api, web] = [await fleet.standIn('api', 'codex'), await fleet.standIn('web', 'grok')];
    await web.scroll();
    const deck = await openDeck(fleet);
    await deck.shows(/api +codex +idle.*web +grok +scrolled/s);

    await deck.press('Space', 'Down', 'Space');
    await deck.send('Freeze the branch');
    await deck.shows(/1 of 2 delivered.*web +inbox/s);
    expect(await deck.green()).toEqual([]);
    expect([api.received(), web.bytes()]).toEqual([['Freeze the branch'], '']);

    const [{ readCommand }] = (await fleet.readback(['inbox', '--json'])).json;
    const screen = await deck.shows(/scrolled +\S+ ✉1/);
    expect(screen.replace(/[│\s]/g, '')).toContain(readCommand.replace(/\s/g, ''));
  });

  test('a long paste sends nothing until Enter, and then arrives whole', async () => {
    const fleet = await startFleet();
    const api = await fleet.standIn('api', 'claude');
    const deck = await openDeck(fleet);
    await deck.shows(/api +claude +idle/);
    const brief = Array.from({ length: 2000 }, (_, line) => `s${line}`).join('\n');

    await deck.paste(brief);
    await deck.shows('2000 lines');
    expect(api.bytes()).toBe('');
    await deck.press('Enter');
    await expect.poll(api.received).toEqual([brief]);
  });
});

test('it shows a pane live, and the receipts of other processes', async () => {
  const fleet = await startFleet();
  const deck = await openDeck(fleet, { env: { CI: 'true' } });
  await deck.shows('readback demo');

  const api = await fleet.standIn('api', 'claude');
  await api.say('The migration is ready');
  await deck.shows(/▸ ○ api.*The migration is ready/s);
  await fleet.readback(['send', 'api', 'From a script']);
  await deck.shows(/ delivered.*From a script/);
  expect(await deck.green()).toEqual(DELIVERED);
});

test('the frame follows the terminal through resizes, without colour if asked', async () => {
  const fleet = await startFleet();
  await fleet.standIn('api', 'claude');
  const deck = await openDeck(fleet, { env: { NO_COLOR: '1' } });
  for (const [width, height] of [
    [40, 12],
    [250, 70],
    [80, 24],
  ]) {
    await deck.resize(width, height);
    await deck.shows(new RegExp(`^ ?readback.*\\n([╭│╰].{${width - 2}}[╮│╯]\\n){${height - 2}}.*\\? help$`));
  }
  expect(await deck.ansi()).not.toMatch(/\x1b\[(\d+;)*[349][0-8][;m]/);
});

describe('the terminal is given back', () => {
  const ENDINGS = {
    q: [0, (deck) => deck.press('q')],
    'Ctrl-C': [0, (deck) => deck.press('C-c')],
    SIGTERM: [143, async (deck) => process.kill(await deck.pid(), 'SIGTERM')],
    'a crash': [1, async (deck) => process.kill(await deck.pid(), 'SIGUSR2')],
  };
  const CRASH_ON_SIGNAL = `process.on('SIGUSR2', () => { throw new Error('crashed on cue') })`;

  test.each(Object.keys(ENDINGS))('after %s', async (ending) => {
    const [exitCode, end] = ENDINGS[ending];
    const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(CRASH_ON_SIGNAL)}`;
    const deck = await openDeck(await startFleet(), { env: { NODE_OPTIONS } });
    expect(await deck.restored()).toBe(false);
    await end(deck);
    await deck.shows(/\$\s*$/);
    await deck.type('echo "exit $?"; stty -a\r');
    const screen = await deck.shows(/ icanon.* echo /s);
    expect(screen).toContain(`exit ${exitCode}`);
    expect(screen.includes('Error: crashed on cue')).toBe(ending === 'a crash');
    expect(await deck.restored()).toBe(true);
  });

  test('after Ctrl-Z, and taken again on fg', async () => {
    const deck = await openDeck(await startFleet());
    await deck.press('C-z');
    await deck.shows('Stopped');
    expect(await deck.restored()).toBe(true);
    await deck.resize(70, 20);
    await deck.type('fg\r');
    await deck.shows(/^╰─{68}╯$/m);
    await deck.press('?');
    await deck.shows('Start here');
  });
});

test('with no terminal, it points to ls', async () => {
  const { exitCode, stdout, stderr } = await (await startFleet()).readback([]);
  expect([exitCode, stdout]).toEqual([2, '']);
  expect(stderr).toContain('readback ls');
});
