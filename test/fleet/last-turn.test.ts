// What `ls` says of an agent's last turn, of its age, and of a usage limit.

import { expect, onTestFinished, test } from 'vitest';
import { MailLedger } from '../../src/delivery/store.ts';
import { buildAgentList } from '../../src/fleet/agent-list.ts';
import { Fleet } from '../../src/fleet/fleet.ts';
import { UsageLimits } from '../../src/fleet/usage-limits.ts';
import { Tmux } from '../../src/system/tmux/tmux.ts';
import { startFleet } from '../rig/fleet.ts';
import { builtIn } from '../rig/profiles.ts';

const HOUR_MS = 3_600_000;

async function setUp(kind: 'claude' | 'cursor' = 'claude') {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', kind);
  const listed = async () => (await fleet.readback(['ls', '--json'])).json[0];
  await expect.poll(listed).toMatchObject({ state: 'idle' });
  const ledger = new MailLedger(fleet.env.READBACK_HOME);
  onTestFinished(() => ledger.db.close());
  const watcher = new Fleet(new Tmux({ socketPath: fleet.socket }), ledger, builtIn);
  return { fleet, agent, listed, ledger, watcher };
}

test('a failed turn is listed with its cause, and is unread until a peek', async () => {
  const { fleet, agent, listed, watcher } = await setUp();
  const watched = async () => (await watcher.survey()).agents[0];
  expect(await watched()).toMatchObject({ lastTurn: null, unread: false });
  await agent.holdTurn('typed by a person');
  await expect.poll(listed).toMatchObject({ lastTurn: 'working', unread: false });
  await agent.failTurn('401 The login has expired');
  const failed = {
    state: 'idle',
    lastTurn: 'failed',
    lastTurnDetail: expect.stringContaining('has expired'),
  };
  await expect.poll(listed).toMatchObject({ ...failed, unread: true });
  await expect.poll(watched).toMatchObject({ ...failed, unread: true });
  expect((await fleet.readback(['ls'])).stdout).toMatch(/idle .* last turn failed: .*has expired/);

  await fleet.readback(['peek', 'api']);
  await expect.poll(watched).toMatchObject({ ...failed, unread: false });
  expect(await listed()).toMatchObject({ ...failed, unread: false });
});

test('only the reply to the last turn makes it read', async () => {
  const { fleet, agent, listed } = await setUp();
  const [first] = (await fleet.readback(['send', 'api', 'one', '--json'])).json;
  await fleet.readback(['reply', first.id, '--wait', '30s']);
  await expect.poll(listed).toMatchObject({ lastTurn: 'answered', unread: false });
  await agent.holdTurn('two');
  await expect.poll(listed).toMatchObject({ lastTurn: 'working' });
  await agent.answer('The second answer.');
  await expect.poll(listed).toMatchObject({ lastTurn: 'answered', unread: true });
  await fleet.readback(['reply', first.id]);
  expect(await listed()).toMatchObject({ unread: true });
  await fleet.readback(['peek', '--reply', 'api']);
  expect(await listed()).toMatchObject({ unread: false });
});

test.each(['answered', 'failed'])('a reply to a turn that %s marks no later end as read', async (outcome) => {
  const { fleet, agent, ledger } = await setUp();
  if (outcome === 'failed') await agent.fault({ failTurns: '401 Expired' });
  const [first] = (await fleet.readback(['ask', 'api', 'one', '--json'])).json;
  expect(first.outcome).toBe(outcome);
  if (outcome === 'failed') await fleet.readback(['send', 'api', 'two']);
  ledger.db.run('UPDATE agents SET readAt = NULL');
  await fleet.readback(['reply', first.id]);
  expect(ledger.knownAgents.on(fleet.socket)).toMatchObject([{ readAt: first.outcomeAt }]);
});

test('after a night with no watcher, an age rests on the last output, and is marked as not known', async () => {
  const { fleet, ledger, watcher } = await setUp('cursor');
  const [observation] = (await watcher.survey()).observations.values();
  const evening = Date.now() + 5000;
  const now = evening + 8 * HOUR_MS;
  const known = ledger.knownAgents.on(fleet.socket);
  const inTheMorning = (outputAt: number, surveyedAt: number) => {
    const pane = { ...observation.pane, activity: Math.floor(outputAt / 1000) };
    const occasion = { socket: fleet.socket, now, surveyedAt, typedInto: () => undefined };
    return buildAgentList([{ ...observation, pane, at: now }], known, occasion, () => false).agents[0];
  };
  const kept = { since: known[0].since, sinceKnown: true };
  expect(inTheMorning(known[0].since, evening)).toMatchObject(kept);
  expect(inTheMorning(now - HOUR_MS, now - 1000)).toMatchObject(kept);
  const worked = inTheMorning(now - HOUR_MS, evening);
  expect(worked.sinceKnown).toBe(false);
  expect(Math.abs(now - HOUR_MS - worked.since)).toBeLessThanOrEqual(1000);

  ledger.knownAgents.put({ ...known[0], since: Date.now() - 1.5 * HOUR_MS, sinceKnown: 0 });
  expect((await fleet.readback(['ls'])).stdout).toMatch(/idle +≥1h/);
});

test('a usage limit holds mail until its reset, and no longer', async () => {
  const { fleet, agent, listed } = await setUp();
  await agent.holdTurn('go on');
  const shownAt = Date.now();
  await agent.failTurn("You've hit your limit · try again in 6 seconds");
  await expect.poll(listed).toMatchObject({ state: 'idle', lastTurn: 'failed' });
  expect(Date.now() - shownAt).toBeGreaterThanOrEqual(6000);
  expect((await fleet.readback(['send', 'api', 'next brief', '--json'])).json[0].status).toBe('delivered');
  expect(agent.received()).toContain('next brief');
});

test('a limit that states no reset holds for 30 minutes, whatever else the pane prints', async () => {
  const { fleet, agent, listed, ledger } = await setUp('claude');
  await agent.holdTurn('go on');
  await agent.failTurn('Usage limit reached');
  await expect.poll(listed).toMatchObject({ state: 'blocked', blockedBy: 'usage-limit', dialog: null });
  const [sent] = (await fleet.readback(['send', 'api', 'too early', '--json'])).json;
  expect(sent).toMatchObject({ status: 'inbox', typed: false });
  expect(sent.detail).toMatch(/^api has hit a usage limit: .*Usage limit reached/);

  const seen = await new Fleet(new Tmux({ socketPath: fleet.socket }), ledger, builtIn).look(await listed());
  const stateAfter = (minutes: number) => {
    const at = seen.at + minutes * 60_000;
    const pane = { ...seen.pane, activity: Math.floor(at / 1000) };
    return new UsageLimits(ledger).apply({ ...seen, pane, at }).reading.state;
  };
  expect([29, 31].map(stateAfter)).toEqual(['blocked', 'idle']);
});
