import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';

/** `change` gives the example agent another habit. */
async function startToy(change = (source) => source) {
  const fleet = await startFleet();
  const folder = join(fleet.env.HOME, '.config/readback/agents');
  const log = join(fleet.dir, 'mytool.log');
  writeFileSync(log, '');
  const program = join(fleet.dir, 'mytool.js');
  writeFileSync(join(fleet.dir, 'package.json'), '{ "type": "module" }');
  writeFileSync(program, change(readFileSync('examples/mytool.js', 'utf8')));
  const toy = await fleet.open('toy', [process.execPath, program], {
    env: { MYTOOL_LOG: log },
  });
  await toy.shows('mytool 1.0');
  return {
    fleet,
    folder,
    toy,
    learn: (...more) => fleet.readback(['learn', 'toy', '--as', 'mytool', '--json', ...more]),
    received: () =>
      readFileSync(log, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}

test('an unknown agent is learnt, and then takes a brief; its dialog is left alone', async () => {
  const { fleet, folder, toy, learn, received } = await startToy();
  const { exitCode, json } = await learn('--yes');
  expect({ exitCode, ...json[0] }).toMatchObject({
    exitCode: 0,
    file: join(folder, 'mytool.toml'),
    notLearnt: ['transcript', 'dialogs', 'endings'],
    test: { status: 'delivered', answer: 'Done.' },
  });
  expect(received().map((text) => text.slice(0, 16))).toEqual([
    'List the planets',
    'List the planets',
    'This tests the p',
  ]);
  expect((await fleet.readback(['profile', 'check', 'mytool', json[0].frames])).exitCode).toBe(0);

  const { json: asked } = await fleet.readback(['ask', 'toy', 'fix it\nall', '--json']);
  expect(asked).toMatchObject([{ status: 'delivered', answer: 'Done.' }]);
  await toy.type('delete it\r');
  await toy.shows('Allow this?');
  const held = await fleet.readback(['send', 'toy', 'yes', '--json']);
  expect(held.json).toMatchObject([{ status: 'inbox', reason: 'unknown' }]);
  expect(received().slice(3)).toEqual(['fix it\nall', 'delete it']);
  expect(await toy.screen()).toContain('Allow this?');
});

test('an agent that keeps a long paste out of its box is learnt with a limit, and is typed no such text', async () => {
  const { fleet, learn, received } = await startToy((source) =>
    source.replace('press(key);', "$& if (draft.split('\\n').length > 20) draft = '';"),
  );
  expect((await learn('--yes')).json).toMatchObject([{ test: { status: 'delivered', answer: 'Done.' } }]);
  const { json } = await fleet.readback(['send', 'toy', 'a line\n'.repeat(40), '--json']);
  expect(json).toMatchObject([{ status: 'inbox', reason: 'too-long' }]);
  expect(received().filter((text) => text.includes('a line'))).toEqual([]);
});

test('an agent that takes `#` for a key, and draws lines side by side, is learnt and left clean', async () => {
  const { fleet, toy, learn, received } = await startToy((source) =>
    source.replace(
      /`> \$\{draft[^`]*`, rule/,
      "(draft[0] === '#' ? '# ' + draft.slice(1) : '> ' + draft).replaceAll('\\n', ' | '), rule",
    ),
  );
  expect((await learn('--yes')).json).toMatchObject([{ test: { status: 'delivered', answer: 'Done.' } }]);
  expect(await toy.screen()).toMatch(/^> *\n─+\nmytool/m);
  const sent = async (text) => (await fleet.readback(['ask', 'toy', text, '--json'])).json[0];
  expect(await sent('# A heading')).toMatchObject({ status: 'delivered', answer: 'Done.' });
  expect(received().slice(3)).toEqual(['Note: # A heading']);
  const { json } = await fleet.readback(['send', 'toy', 'two\nlines', '--json']);
  expect(json).toMatchObject([{ status: 'inbox', reason: 'too-long' }]);
});

test('nothing is typed without a yes, into a shell, or where a file would be overwritten', async () => {
  const { fleet, folder, learn } = await startToy();
  await fleet.open('shell', ['sh']);
  const writes = await fleet.countWrites();
  const refusals = [
    await learn(),
    await fleet.readback(['learn', 'shell', '--as', 'mytool', '--yes', '--json']),
    await fleet.readback(['learn', 'toy', '--as', '../up', '--yes', '--json']),
  ];
  mkdirSync(folder, { recursive: true });
  const own = readFileSync('examples/mytool.toml', 'utf8');
  writeFileSync(join(folder, 'mytool.toml'), own);
  refusals.push(await learn('--yes'));
  expect(refusals.map(({ exitCode, json }) => [exitCode, json[0].error])).toEqual([
    [2, 'needs-yes'],
    [2, 'not-an-agent'],
    [2, 'bad-name'],
    [2, 'file-exists'],
  ]);
  expect(await writes()).toBe(0);
  expect(readdirSync(folder)).toEqual(['mytool.toml']);
  expect(readFileSync(join(folder, 'mytool.toml'), 'utf8')).toBe(own);
});

test("a person's draft stops it, and is left as it was", async () => {
  const { folder, toy, learn, received } = await startToy();
  await toy.type('half a thought');
  await toy.shows('> half a thought');
  const { exitCode, json } = await learn('--yes');
  expect([exitCode, json[0].detail]).toEqual([1, expect.stringContaining('The box is not empty')]);
  expect(await toy.screen()).toMatch(/^> half a thought *$/m);
  expect([received(), existsSync(folder)]).toEqual([[], false]);
});

test('the deck offers to learn a pane that it does not know, and types only after a yes', async () => {
  const { fleet, toy, received } = await startToy();
  const deck = await fleet.open('deck', [process.execPath, join(fleet.dist, 'readback.js')]);
  await deck.shows('No agents yet');
  await deck.type('T');
  await deck.shows('mytool.js');
  await deck.press('Enter');
  await deck.shows('learn it');
  await deck.press('End');
  await deck.shows('▸ another: learn it');
  await deck.press('Enter');
  await deck.shows('its kind');
  await deck.type('mytool');
  await deck.shows('mytool');
  await deck.press('Enter');
  await deck.shows('It must be an idle agent');
  expect(await toy.screen()).not.toContain('# rb');
  await deck.type('y');
  await expect.poll(deck.screen, { timeout: 80_000 }).toContain('Learnt mytool, and it answered a test');
  expect(received()).toHaveLength(3);
});
