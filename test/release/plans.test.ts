// A night's work that 0.2 began, and this build finishes.
import { describe, expect, test } from 'vitest';
import { lacksSshd } from '../machines/sshd.ts';
import { type Fleet, startFleet, withBuild } from '../rig/fleet.ts';
import { receipt, receiptFrom, send } from '../rig/mail.ts';
import { V0_2 } from './releases.ts';
import { configure, startNested, startReleasedHost } from './setting.ts';

const HOLDS_TURNS = { faults: { holdTurns: true } };
const AGENT_FACTS = [
  'name',
  'key',
  'kind',
  'state',
  'tracked',
  'blockedBy',
  'lastTurn',
  'lastTurnDetail',
  'unread',
];

/** What a user reads of a state folder. A look may move `updatedAt`, and `readCommand` may name the build. */
async function readAll(fleet: Fleet) {
  const run = async (...args: string[]) => (await fleet.readback([...args, '--json'])).json;
  const agents = await run('ls');
  // Before the receipts, since it raises any alarm that is due, and that adds to a timeline.
  const alarms = await run('alarms');
  const receipts = [];
  for (const { id } of await run('log')) {
    const { updatedAt, readCommand, ...facts } = await receipt(fleet, id);
    receipts.push(facts);
  }
  return {
    agents: agents.map((agent) => AGENT_FACTS.map((fact) => agent[fact])),
    receipts,
    alarms,
    report: (await run('report')).map(({ id, problems, answerPreview }) => ({ id, problems, answerPreview })),
  };
}

/** A hold now lifts by itself, and its receipt says so. */
const rewordHold = (detail: string) =>
  detail
    .replace(
      /^it is held (until a retry: a turn before it failed)/,
      'it is held until a later turn is answered, or $1',
    )
    .replace(
      /^it is held (until a retry: it was to go after (\w+), whose turn)/,
      'it is held until $2 is answered, or $1',
    );

/** Once this build has opened the state folder, the release no longer can. */
async function upgrade(fleet: Fleet) {
  const before = await readAll(withBuild(fleet, V0_2.dist));
  const receipts = before.receipts.map((facts) => ({ ...facts, detail: rewordHold(facts.detail) }));
  expect.soft(await readAll(fleet)).toMatchObject({ ...before, receipts });
  return before;
}

const reaches = (fleet: Fleet, id: string, facts: object) =>
  expect.poll(() => receipt(fleet, id)).toMatchObject(facts);

const isAnswered = async (fleet: Fleet, id: string) =>
  expect(await receiptFrom(fleet, ['reply', id, '--wait', '30s'])).toMatchObject({ outcome: 'answered' });

async function start() {
  const fleet = await startFleet();
  await configure(fleet, 'notify = []');
  return { fleet, release: withBuild(fleet, V0_2.dist) };
}

test('an answer, a given name and a tracked pane are kept, and planned mail goes in its turn', async () => {
  const { fleet, release } = await start();
  const [shop, api, docs, far] = await Promise.all([
    fleet.standIn('first-name', 'claude', { reply: 'All 212 tests pass.' }),
    fleet.standIn('api', 'claude', HOLDS_TURNS),
    fleet.standIn('docs', 'codex'),
    startNested(fleet, 'far'),
  ]);
  await release.readback(['name', shop.pane, 'shop']);
  await release.readback(['track', 'far', '--as', 'codex']);
  const asked = await receiptFrom(release, ['ask', 'shop', 'Which tests fail?']);
  const running = await send(release, 'api', 'Add pagination', '--due', '1s');
  const after = await send(release, 'docs', 'Document it', '--after', `${asked.id},${running.id}`);
  const last = await send(release, 'far', 'Announce it', '--after', after.id);
  const tonight = await send(release, 'shop', 'Tonight', '--at', '2h', '--due', '3h');
  await send(release, 'shop', 'In two days', '--at', '48h');
  await expect.poll(Date.now).toBeGreaterThan(running.due);

  const before = await upgrade(fleet);

  expect(before.alarms).toMatchObject([{ id: running.id, cause: 'due' }]);
  expect(before.receipts.map(({ reason }) => reason).sort()).toEqual([
    'after',
    'after',
    null,
    null,
    'scheduled',
    'scheduled',
  ]);
  expect(await receiptFrom(fleet, ['reply', asked.id])).toMatchObject({
    answer: 'All 212 tests pass.',
    answerSource: asked.answerSource,
  });
  fleet.spawn(['courier']);
  await isAnswered(fleet, (await receiptFrom(fleet, ['retry', tonight.id])).id);
  expect(docs.bytes() + far.bytes()).toBe('');
  await api.answer('/orders takes a cursor.');
  await isAnswered(fleet, last.id);
  expect(await receiptFrom(fleet, ['reply', running.id])).toMatchObject({
    answer: '/orders takes a cursor.',
  });
  expect([shop, api, docs, far].map((agent) => agent.received())).toEqual([
    ['Which tests fail?', 'Tonight'],
    ['Add pagination'],
    ['Document it'],
    ['Announce it'],
  ]);
});

test("a released courier's planned mail goes at its time, by the courier that replaces it", async () => {
  const { fleet, release } = await start();
  const api = await fleet.standIn('api', 'claude');
  // Keeps the released courier from delivering it, however slow the upgrade is.
  await api.scroll();
  const withCourier = { env: { READBACK_COURIER: undefined } };
  const [{ at }] = (await release.readback(['send', 'api', 'Soon', '--at', '8s', '--json'], withCourier))
    .json;
  await expect.poll(async () => (await release.readback(['courier', '--status'])).exitCode).toBe(0);
  const old = await fleet.couriers();

  await fleet.readback(['ls'], withCourier);

  await expect.poll(async () => (await fleet.couriers()).filter((pid) => old.includes(pid))).toEqual([]);
  await api.unscroll();
  await expect.poll(api.received).toEqual(['Soon']);
  await expect.poll(fleet.couriers).toEqual([]);
  expect(api.received()).toEqual(['Soon']);
  expect(api.events('input')[0].at).toBeGreaterThanOrEqual(at);
});

test('held mail stays held, until an answer or a retry lifts its hold', async () => {
  const { fleet, release } = await start();
  const [bill, ship, capped] = await Promise.all([
    fleet.standIn('bill', 'claude', HOLDS_TURNS),
    fleet.standIn('ship', 'claude'),
    fleet.standIn('capped', 'claude'),
  ]);
  const failed = await send(release, 'bill', 'Fix the refunds');
  const behind = await send(release, 'bill', 'Then the invoices', '--if-busy', 'inbox');
  const afterFailed = await send(release, 'ship', 'Release the fix', '--after', failed.id);
  const cancelled = await send(release, 'ship', 'Never mind', '--at', '1h');
  const afterCancelled = await send(release, 'ship', 'Tidy up', '--after', cancelled.id);
  await release.readback(['cancel', cancelled.id]);
  await bill.failTurn('401 The login has expired');
  await reaches(release, failed.id, { outcome: 'failed' });
  const held = [behind, afterFailed, afterCancelled];
  for (const { id } of held) await reaches(release, id, { reason: 'held' });
  await capped.holdTurn('Go on');
  await capped.failTurn('Usage limit reached');
  const limited = await send(release, 'capped', 'After the limit');
  expect(limited.detail).toContain('has hit a usage limit');
  await release.readback(['alarms']);
  expect((await release.readback(['ack', afterCancelled.id, '--json'])).json).toMatchObject([
    { cause: 'held' },
  ]);

  const { alarms } = await upgrade(fleet);

  expect(alarms.map(({ cause }) => cause).sort()).toEqual(['failed', 'held', 'held']);
  const holds = await Promise.all(held.map(({ id }) => receipt(fleet, id)));
  expect(holds.map(({ heldBy }) => heldBy)).toEqual(['failure', 'after', 'after']);
  fleet.spawn(['courier']);
  await bill.fault({ holdTurns: false });
  await send(fleet, 'bill', 'You are logged in again');
  await isAnswered(fleet, behind.id);
  expect(ship.bytes() + capped.bytes()).toBe('');
  await capped.holdTurn('I bought more');
  await capped.finishTurn();
  await isAnswered(fleet, limited.id);
  for (const { id } of [afterFailed, afterCancelled]) {
    await fleet.readback(['retry', id]);
    await isAnswered(fleet, id);
  }
  expect([bill, ship, capped].map((agent) => agent.received())).toEqual([
    ['Fix the refunds', 'You are logged in again', 'Then the invoices'],
    ['Release the fix', 'Tidy up'],
    ['After the limit'],
  ]);
});

test('mail that is held behind a usage limit goes at the reset', { timeout: 180_000 }, async () => {
  const { fleet, release } = await start();
  const api = await fleet.standIn('api', 'codex', HOLDS_TURNS);
  const first = await send(release, 'api', 'First');
  const second = await send(release, 'api', 'Second', '--if-busy', 'inbox');
  const courier = release.spawn(['courier']);
  const resetAt = Date.now() + 20_000;
  await api.failTurn("You've hit your usage limit. Try again in 20 seconds.");
  await reaches(release, first.id, {
    outcome: 'failed',
    outcomeDetail: expect.stringMatching(/^usage limit/),
  });
  await reaches(release, second.id, { reason: 'held' });
  courier.kill();
  await courier;
  expect(api.received()).toEqual(['First']);

  fleet.spawn(['courier']);

  await expect.poll(api.received, { timeout: 120_000 }).toEqual(['First', 'Second']);
  expect(api.events('submitted')[1].at).toBeGreaterThanOrEqual(resetAt);
});

describe.skipIf(lacksSshd)('mail to a host', () => {
  test('reads as it did, and what was open arrives once both sides are upgraded', async () => {
    const { fleet, there, cutLink, mendLink, upgradeHost } = await startReleasedHost(V0_2);
    const release = withBuild(fleet, V0_2.dist);
    const [web, docs, db] = await Promise.all([
      there.standIn('web', 'claude', { reply: 'An answer from afar' }),
      there.standIn('docs', 'claude'),
      there.standIn('db', 'claude'),
    ]);
    const asked = await receiptFrom(release, ['ask', 'build1:web', 'A question']);
    await web.scroll();
    const waiting = await send(release, 'build1:web', 'Waiting there');
    const planned = await send(release, 'build1:docs', 'Planned there', '--after', waiting.id);
    await release.readback(['ls']);
    await cutLink();
    const cutOff = await send(release, 'build1:db', 'Waiting here');
    const last = await send(release, 'build1:db', 'Planned here', '--after', `${planned.id},${cutOff.id}`);
    expect([waiting, planned, cutOff].map(({ reason }) => reason)).toEqual([
      'scrolled',
      'after',
      'unreachable',
    ]);

    await upgrade(fleet);

    expect(await receiptFrom(fleet, ['reply', asked.id])).toMatchObject({ answer: 'An answer from afar' });
    await mendLink();
    // A look at a host that is still on the release must lose nothing.
    for (const { id } of [waiting, last]) expect(await receipt(fleet, id)).toMatchObject({ status: 'inbox' });
    await upgradeHost();
    await web.unscroll();
    for (const machine of [there, fleet]) machine.spawn(['courier']);
    await expect.poll(db.received, { timeout: 60_000 }).toContain('Planned here');
    for (const { id } of [waiting, planned, cutOff, last]) await isAnswered(fleet, id);
    expect([web, docs, db].map((agent) => agent.received())).toEqual([
      ['A question', 'Waiting there'],
      ['Planned there'],
      ['Waiting here', 'Planned here'],
    ]);
  });
});
