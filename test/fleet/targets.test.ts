import { expect, test } from 'vitest';
import { nameAgents } from '../../src/fleet/names.ts';
import { resolveTargets } from '../../src/fleet/targets.ts';

const pane = (id, session, window = 'node', givenName = '') => ({
  id,
  session,
  window,
  givenName,
  windowIsNamed: window !== 'node',
});
const PANES = [
  pane('%0', 'web-1'),
  pane('%1', 'web-10'),
  pane('%2', 'work', 'api'),
  pane('%3', 'work'),
  pane('%4', 'a,b', 'node', 'docs'),
  pane('%5', 'docs'),
];
const names = nameAgents(PANES);
const AGENTS = PANES.map(({ id, session, window }, index) => ({
  key: id,
  pane: id,
  name: names[index],
  session,
  window,
  state: 'idle',
}));

test('every agent gets a name of its own', () => {
  expect(names).toEqual(['web-1', 'web-10', 'api', 'work%3', 'docs', 'docs%5']);
});

test.each([
  ['web-1', ['%0']],
  ['web-?', ['%0']],
  ['web-*,api,web-1', ['%0', '%1', '%2']],
  ['a,b', ['%4']],
  ['docs', ['%4']],
  ['%3', ['%3']],
])('%s reaches %j', (target, panes) => {
  expect(resolveTargets(target, AGENTS).map(({ pane }) => pane)).toEqual(panes);
});

test.each(['web', 'work', 'w.b-*', ',', ''])('%j is refused', (target) => {
  expect(() => resolveTargets(target, AGENTS)).toThrow(expect.objectContaining({ exitCode: 2 }));
});

test('a glob never reaches its sender', () => {
  expect(resolveTargets('web-*', AGENTS, '%0').map(({ pane }) => pane)).toEqual(['%1']);
  expect(() => resolveTargets('web-1?', AGENTS, '%1')).toThrow(/other than the sender/);
});
