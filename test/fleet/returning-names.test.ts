import { expect, test } from 'vitest';
import { prepareStandIn } from '../../src/demo/stand-in/setup.ts';
import { returningNames, slotOf } from '../../src/fleet/names.ts';
import { startFleet } from '../rig/fleet.ts';

const agent = (id: string, pane = {}, kind = 'claude') => ({
  key: `key${id}`,
  profile: { kind },
  pane: { id, session: 'work', window: 'node', windowIndex: 1, cwd: '/shop', givenName: '', ...pane },
});
const known = (id: string, name: string, isNameGiven = 1) => ({
  key: `key${id}`,
  name,
  isNameGiven,
  slot: slotOf(agent(id)),
});
const OLD = known('%1', 'api');

test('a name comes back to the one new agent in its slot', () => {
  expect([...returningNames([agent('%2')], [], [OLD])]).toEqual([['%2', 'api']]);
});

test.each([
  ['another folder', [agent('%2', { cwd: '/blog' })], [], [OLD]],
  ['another window', [agent('%2', { windowIndex: 2 })], [], [OLD]],
  ['another session', [agent('%2', { session: 'play' })], [], [OLD]],
  ['another kind', [agent('%2', {}, 'codex')], [], [OLD]],
  ['two new agents', [agent('%2'), agent('%3')], [], [OLD]],
  ['two old agents', [agent('%3')], [], [OLD, known('%2', 'work', 0)]],
  ['an agent that ran beside it', [agent('%2')], [], [OLD, { ...known('%2', 'work', 0), slot: 'elsewhere' }]],
  ['a pane with a name of its own', [agent('%2', { givenName: 'web' })], [], [OLD]],
  ['an old pane that lasts', [agent('%2')], [agent('%1', { givenName: 'api' }).pane], [OLD]],
  ['a session that now has the name', [agent('%2'), agent('%3', { session: 'api' })], [], [OLD]],
  ['a name that nobody gave', [agent('%2')], [], [known('%1', 'api', 0)]],
])('no name comes back for %s', (_, running, otherPanes, remembered) => {
  expect(returningNames(running, otherPanes, remembered).size).toBe(0);
});

test('a name outlasts its pane and its tmux server', async () => {
  const fleet = await startFleet();
  const { folder, argv } = await prepareStandIn(fleet.dir, { id: 'agent', kind: 'claude', options: {} });
  const start = async () => (await fleet.open('work', argv, { cwd: folder })).shows('❯');
  const listed = async () =>
    (await fleet.readback(['ls', '--json'])).json.map(({ name, state }) => `${name} ${state}`);
  await start();
  expect((await fleet.readback(['name', 'work:0', 'api'])).exitCode).toBe(0);

  for (const command of ['kill-session', 'kill-server']) {
    await fleet.tmux(command);
    await expect.poll(listed).toEqual(['api exited']);
    await start();
    expect((await fleet.readback(['send', 'api', 'Welcome back'])).exitCode).toBe(0);
    expect(await fleet.tmux('show-options', '-pv', '-t', 'work', '@readback-name')).toBe('api');
  }
});
