// A pane that is in several sessions: a group, or a linked window.
import { expect, test } from 'vitest';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';

const names = async (fleet: Fleet) => (await fleet.readback(['ls', '--json'])).json.map(({ name }) => name);

test.for(['dash', 'view'])('a grouped session %s renames nobody, and is a target too', async (group) => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr-web', 'claude');
  await fleet.tmux('new-session', '-d', '-s', group, '-t', 'mgr-web');

  expect(await names(fleet)).toEqual(['mgr-web']);
  const targets = ['mgr-web', 'mgr-*', group, `${group[0]}*`];
  for (const target of targets)
    expect(await send(fleet, target, `By ${target} now`)).toMatchObject({ to: 'mgr-web', exitCode: 0 });
  expect(agent.received()).toEqual(targets.map((target) => `By ${target} now`));
});

test('a window that is linked into an older session keeps its name, as does the agent there', async () => {
  const fleet = await startFleet();
  const api = await fleet.standIn('api', 'claude');
  const web = await fleet.standIn('web', 'claude');
  expect(await names(fleet)).toEqual(['api', 'web']);
  await fleet.tmux('link-window', '-d', '-s', web.pane, '-t', 'api:');

  expect(await names(fleet)).toEqual(['api', 'web']);
  await send(fleet, 'api', 'To one');
  await fleet.readback(['send', 'a*', 'To both']);
  expect([api.received(), web.received()]).toEqual([['To one', 'To both'], ['To both']]);
});

test("a session that is named like another agent's pane does not lend that name", async () => {
  const fleet = await startFleet();
  const first = await fleet.standIn('api', 'claude');
  const second = await fleet.standIn(first.pane, 'claude');
  const { json } = await fleet.readback(['ls', '--json']);
  await send(fleet, json.find(({ pane }) => pane === second.pane).name, 'To the second');
  expect([first.received(), second.received()]).toEqual([[], ['To the second']]);
});
