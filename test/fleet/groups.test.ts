import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expandGroups, resolveTargets } from '../../src/fleet/targets.ts';
import { parseConfig } from '../../src/system/config/schema.ts';
import { startFleet } from '../rig/fleet.ts';

const GROUPS = {
  front: ['web-*', 'docs'],
  all: ['@front', 'build1:api', '@docs'],
  docs: ['docs'],
  a: ['@b'],
  b: ['api', '@a'],
  typo: ['@frnt'],
};
const expand = (target: string, names: string[] = []) =>
  expandGroups(target, GROUPS, (part) => names.includes(part));

test('a group stands for its members, each once', () => {
  expect(expand('@all, qa')).toEqual(['web-*', 'docs', 'build1:api', 'qa']);
});

test('a name or a glob that starts with @ means what it did', () => {
  expect(expand('@front', ['@front'])).toEqual(['@front']);
  expect(expand('@fr*')).toEqual(['@fr*']);
});

test.each([
  ['@a', '@a → @b → @a'],
  ['@typo', '"@frnt", which @typo holds. The groups are: @front, @all'],
  ['@constructor', 'No group or agent is called "@constructor"'],
])('%s is refused', (target, words) => {
  expect(() => expand(target)).toThrow(words);
});

test.each([
  ['web = "api"', 'Write a list of targets'],
  ['web = []', 'needs a member'],
  ['web = [" "]', 'cannot be empty'],
  ['"@web" = ["api"]', 'and no @'],
])('the config refuses %s', (line, words) => {
  expect(() => parseConfig(`[groups]\n${line}`, 'config.toml', ['claude'])).toThrow(words);
});

test('session:window finds a window by name or number, after every older meaning', () => {
  const agents = [
    ['api', 'work', 'server', 1],
    ['left', 'work', 'pair', 10],
    ['right', 'work', 'pair', 10],
    ['blog', 'play', 'server', 1],
    ['odd', 'play', 'work:server', 2],
  ].map(([name, session, window, windowIndex]) => ({
    key: name,
    name,
    pane: '',
    session,
    window,
    windowIndex,
  }));
  const names = (target: string) => resolveTargets(target, agents).map(({ name }) => name);
  expect(names('work:1,play:server')).toEqual(['api', 'blog']);
  expect(names('work:server')).toEqual(['odd']);
  expect(() => names('work:pair')).toThrow('several agents');
  expect(() => names('work:ser')).toThrow('No agent matches');
});

test('a group is a target of each command', async () => {
  const fleet = await startFleet();
  const agents = await Promise.all(['web-1', 'docs', 'api'].map((name) => fleet.standIn(name, 'claude')));
  const folder = join(fleet.env.HOME, '.config/readback');
  mkdirSync(folder, { recursive: true });
  const groups = 'front = ["web-*", "@docs"]\ndocs = ["docs:0"]\nstale = ["api", "gone"]';
  writeFileSync(join(folder, 'config.toml'), `[groups]\n${groups}`);
  const run = async (...args: string[]) => (await fleet.readback(['--json', ...args])).json;

  expect(await run('send', '@stale', 'Lost')).toMatchObject([
    { detail: expect.stringMatching(/@stale.*"gone"/) },
  ]);
  await run('send', '@front', 'Rebase');
  expect(agents.map((agent) => agent.received())).toEqual([['Rebase'], ['Rebase'], []]);
  const both = [{ name: 'web-1' }, { name: 'docs' }];
  expect(await run('wait', '@front')).toMatchObject(both);
  expect(await run('peek', '@front')).toMatchObject(both);
  expect(await run('log', '--to', '@docs')).toMatchObject([{ to: 'docs' }]);
  expect(await run('explain', '@docs')).toMatchObject([{ name: 'docs' }]);
  expect(await run('name', '@front', 'x')).toMatchObject([{ error: 'ambiguous-target' }]);
});
