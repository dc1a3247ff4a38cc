import { expect, test } from 'vitest';
import { submitFound } from '../../src/delivery/actions/draft.ts';
import { KEY } from './process.ts';
import { befalls, CALM, KEEPER } from './scenario.ts';
import { simulate, World } from './world.ts';

// Cursor is pressed again only if no look came late. On virtual time, the machine's load cannot decide that.

const FOLDED = { ...KEEPER, text: 'One line of a long brief\n'.repeat(60).trim(), swallows: 1 };

const pressesIn = ({ writes }: World) => writes.filter(({ what }) => what === 'Enter');

test('an Enter that is swallowed after a folded paste is pressed again, after a pause', async () => {
  const run = await simulate(FOLDED);
  const [first, second, ...more] = pressesIn(run);
  expect(second.at - first.at).toBeGreaterThanOrEqual(1500);
  expect([more, run.agent.received, run.results.get('first').status]).toEqual([
    [],
    [FOLDED.text],
    'delivered',
  ]);
});

test('after a gap in the looks it is not pressed again, since a whole turn may have passed', async () => {
  const run = await simulate({ ...FOLDED, mishaps: [befalls('sender-stalls', 2, 40, 1200)] });
  expect(pressesIn(run)).toHaveLength(1);
  expect(run.results.get('first')).toEqual({ status: 'unconfirmed', reason: 'no-echo' });
});

test('nor once the conversation has changed', async () => {
  const run = await simulate({ ...FOLDED, mishaps: [befalls('busy', 2, 400, 0)] });
  expect(pressesIn(run)).toHaveLength(1);
});

test('a text whose equal waits in the queue still gets its own press', async () => {
  const later = [{ afterMs: 50, isSame: true }];
  const run = await simulate({ ...CALM, kind: 'cursor', later, mishaps: [befalls('busy', 0, 0, 7000)] });
  expect(run.agent.submissions.map(({ id }) => id)).toEqual(['first', 'later-0']);
  expect(run.agent.received).toEqual([CALM.text, CALM.text]);
});

test("a person's draft that ignores three presses stays theirs, and later mail leaves it alone", async () => {
  const world = new World({ ...KEEPER, swallows: 3, mishaps: [befalls('person-types', 0)] });
  const failures = [];
  world.start(10, async (process) => {
    const observation = await process.sender.panes.look({ key: KEY, pane: '%0' });
    const record = () => world.record(process, 'draft', observation.reading.draft, { found: true });
    await submitFound(process.sender, observation, record).catch(({ code }) => failures.push(code));
  });
  world.send(20_000, 'mail', KEEPER.text);
  await world.run();

  expect(failures).toEqual(['not-submitted']);
  expect(world.writes.map(({ what }) => what)).toEqual(['Enter', 'Enter', 'Enter']);
  expect(world.results.get('mail')).toEqual({ status: 'inbox', reason: 'draft' });
  expect(world.agent.box.text).toBe('wait, first');
});

test('a turn that moved the conversation by only a blank row is not taken for a swallowed key', async () => {
  const run = await simulate({
    ...KEEPER,
    text: 'Step 1\nStep 2\nStep 3',
    past: [true, true, true, true],
    replies: 'identical',
    turnMs: 0,
    mishaps: [befalls('resize', 0)],
  });
  expect(run.agent.received).toHaveLength(1);
});

test.each([0, 400])(
  "once the box was seen empty, a person's recall is not cleared as a leftover (echo after %i ms)",
  async (echoLagMs) => {
    const later = [{ afterMs: 6000, isSame: false }];
    const run = await simulate({
      ...CALM,
      kind: 'cursor',
      echoLagMs,
      later,
      mishaps: [befalls('person-recalls', 2, 40)],
    });
    expect([run.results.get('later-0').reason, run.agent.box.text]).toEqual(['draft', CALM.text]);
  },
);

test('a conversation that changed, and then came to look as before, still forbids another press', async () => {
  const mishaps = [befalls('person-submits-head', 4)];
  const run = await simulate({
    ...KEEPER,
    leftover: true,
    replies: 'flood',
    latencyMs: 20,
    turnMs: 0,
    mishaps,
  });
  expect(run.agent.received).toEqual([KEEPER.text]);
});

test('so does a box that held something else for a while', async () => {
  const mishaps = [
    befalls('person-clears', 2, 40),
    befalls('person-types', 2, 40),
    befalls('person-submits-same', 2, 400),
  ];
  const run = await simulate({
    ...KEEPER,
    past: [true, true, true, true, true],
    replies: 'identical',
    turnMs: 0,
    mishaps,
  });
  expect(pressesIn(run)).toHaveLength(1);
});

test.each([1600, 2000, 2150, 3500, 9000])('a Cursor that freezes for %i ms gets one copy', async (forMs) => {
  const run = await simulate({ ...KEEPER, mishaps: [befalls('lag', 2, 0, forMs)] });
  expect([pressesIn(run).length, run.agent.received, run.agent.spaces]).toEqual([1, [KEEPER.text], 0]);
});

test('any agent that freezes through three presses is unconfirmed, since it will still read them', async () => {
  const run = await simulate({ ...CALM, mishaps: [befalls('lag', 2, 0, 20_000)] });
  expect([run.results.get('first').status, run.agent.received]).toEqual(['unconfirmed', [CALM.text]]);
});
