import { expect, onTestFinished, test, vi } from 'vitest';
import { MailLedger } from '../../src/delivery/store.ts';
import { Fleet } from '../../src/fleet/fleet.ts';
import { Tmux } from '../../src/system/tmux/tmux.ts';
import { startFleet } from '../rig/fleet.ts';
import { builtIn } from '../rig/profiles.ts';

test('a partial survey asks only of its own panes, and gives way when it cannot tell what happened', async () => {
  const rig = await startFleet();
  const [agent, other] = await Promise.all([
    rig.standIn('a', 'claude', { shell: true }),
    rig.standIn('b', 'claude'),
  ]);
  const tmux = new Tmux({ socketPath: rig.socket });
  const ledger = new MailLedger(rig.env.READBACK_HOME);
  onTestFinished(() => ledger.db.close());
  const fleet = new Fleet(tmux, ledger, builtIn);
  const keyNow = async () => (await fleet.survey()).agents.find(({ pane }) => pane === agent.pane).key;
  let key = await keyNow();
  const states = async () =>
    (await fleet.surveyOnly(() => new Set([key])))?.agents.map(({ name, state }) => `${name} ${state}`);

  const batch = vi.spyOn(tmux, 'batch');
  await agent.openDialog();
  await expect.poll(states).toEqual(['a blocked']);
  await agent.closeDialog();
  await expect.poll(states).not.toEqual(['a blocked']);
  const words = batch.mock.calls.flatMap(([commands]) => commands.flat());
  expect(words).toContain(agent.pane);
  expect(words.filter((word) => word === 'list-panes' || word === other.pane)).toEqual([]);

  await agent.exit();
  await expect.poll(states).toBeUndefined();
  await fleet.survey();
  await expect.poll(states).toEqual(['a exited']);

  await agent.start();
  key = (await fleet.listAgents()).agents.find(({ name }) => name === 'a').key;
  expect(await states()).toBeUndefined();
  expect(await keyNow()).toBe(key);
  await expect.poll(states).toEqual(['a idle']);

  await rig.tmux('kill-pane', '-t', agent.pane);
  expect(await states()).toBeUndefined();
});
