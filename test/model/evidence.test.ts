import { describe, expect, test } from 'vitest';
import { deliverAgain } from '../../src/delivery/deliver.ts';
import { observe } from '../../src/delivery/evidence.ts';
import { followTurns } from '../../src/delivery/outcomes.ts';
import { brokenBy } from './exemptions.ts';
import { KEY } from './process.ts';
import { befalls, CALM, KEEPER, QUICK_RECALL, type Scenario, TALL_TEXT, TWO_PASTES } from './scenario.ts';
import { simulate, World } from './world.ts';

// One case or more for each rule of evidence. send.test.ts mixes the same mishaps at random.

const LOGGED: Scenario = { ...CALM, transcript: 'own', recordLagMs: 400 };
const FOLDED_TEXT = 'One line of a long brief\n'.repeat(12).trim();

const progressOf = ({ disk }: World, id = 'first') => disk.messages.get(id).progress;

/** The scenario's first send, and a person's retry once all has settled. */
function withRetry(scenario: Scenario) {
  const world = new World(scenario);
  world.send(0, 'first', scenario.text);
  world.start(60_000, async ({ sender }) => {
    await observe(sender, KEY, await sender.panes.look({ key: KEY, pane: '%0' }));
    const message = sender.store.messages.get('first');
    if (message.progress.status !== 'delivered')
      await deliverAgain(sender, message, { key: KEY, pane: '%0' }, 'a retry');
  });
  return world.run();
}

describe('where the agent keeps a transcript, green waits for its record', () => {
  test.each(['own', 'created-by-first'] as const)('%s', async (transcript) => {
    const run = await simulate({ ...LOGGED, transcript });
    expect(progressOf(run).evidence.kind).toBe('transcript');
  });

  test('an echo with no record is unconfirmed', async () => {
    const run = await simulate({ ...LOGGED, mishaps: [befalls('echo-only', 0)] });
    expect([progressOf(run), run.agent.received]).toMatchObject([
      { status: 'unconfirmed', reason: 'no-record' },
      [],
    ]);
  });

  test("a refusal gives the inbox and the hook's words, and a retry submits the text that was put back", async () => {
    const scenario = { ...LOGGED, text: FOLDED_TEXT, mishaps: [befalls('hook-refuses', 0)] };
    expect(progressOf(await simulate(scenario))).toMatchObject({
      status: 'inbox',
      reason: 'refused',
      cause: { is: 'quoted', words: expect.stringContaining('no deploys') },
    });
    const run = await withRetry(scenario);
    expect(run.writes.map(({ what }) => what)).toEqual(['paste', 'Enter', 'Enter']);
    expect([progressOf(run).status, run.agent.received]).toEqual(['delivered', [FOLDED_TEXT]]);
  });
});

describe('a record that another pane could own', () => {
  const SHARED: Scenario = { ...LOGGED, transcript: 'shared' };

  test('counts with an echo in this pane', async () => {
    expect(progressOf(await simulate(SHARED)).evidence.kind).toBe('transcript');
  });

  test.each(['drop', 'echo-only'] as const)("is the neighbour's, after a %s here", async (mishap) => {
    const run = await simulate({
      ...SHARED,
      mishaps: [befalls(mishap, 0), befalls('neighbour-takes-same', 2, 5)],
    });
    expect(progressOf(run).status).toBe('unconfirmed');
  });

  test('is not taken for ours where one of the two was refused', async () => {
    const run = await simulate({
      ...SHARED,
      mishaps: [befalls('hook-refuses', 0), befalls('neighbour-takes-same', 2, 5)],
    });
    expect(run.greens).toEqual([]);
  });

  test('counts once each pane that drew the text has one', async () => {
    const run = await simulate({ ...SHARED, mishaps: [befalls('neighbour-takes-same', 2, 5)] });
    expect(progressOf(run).status).toBe('delivered');
  });
});

describe('with no transcript the screen decides', () => {
  test.each(['none', 'never-created'] as const)('%s', async (transcript) => {
    const run = await simulate({ ...CALM, transcript });
    expect([run.results.get('first').status, progressOf(run).evidence.kind]).toEqual(['delivered', 'echo']);
  });

  test('a refusal that shows only after the green makes the outcome a failure', async () => {
    const world = new World({ ...CALM, mishaps: [befalls('hook-refuses', 0)] });
    world.send(0, 'first', CALM.text);
    world.start(10_000, async ({ sender }) => {
      for (const _ of ['a look', 'and another']) {
        followTurns(sender, KEY, await sender.panes.look({ key: KEY, pane: '%0' }));
        await sender.clock.sleep(3000);
      }
    });
    expect(progressOf(await world.run())).toMatchObject({
      outcome: 'failed',
      outcomeDetail: expect.stringContaining('no deploys'),
    });
  });
});

describe('evidence counts only after something that could have submitted this copy', () => {
  test.each(['none', 'own'] as const)(
    "the late echo of a person's equal text is not ours (transcript: %s)",
    async (transcript) => {
      const world = new World({
        ...KEEPER,
        keepsSentText: false,
        transcript,
        echoLagMs: 40,
        recordLagMs: 40,
        swallows: 3,
        mishaps: [befalls('person-submits-same', 0)],
      });
      world.send(1, 'first', KEEPER.text);
      await world.run();
      expect([world.greens, world.agent.copiesOf(KEEPER.text)]).toEqual([[], 0]);
    },
  );

  test('a person who submits our stuck text delivers it', async () => {
    const run = await simulate({
      ...CALM,
      kind: 'grok',
      mishaps: [befalls('dialog', 1, 3), befalls('person-presses-enter', 1, 2500)],
    });
    expect([run.results.get('first').reason, progressOf(run).status]).toEqual(['blocked', 'delivered']);
  });
});

describe('a head or a tail', () => {
  test.each(['claude', 'grok'] as const)(
    "%s: a person's short head of a dropped text proves nothing",
    async (kind) => {
      const run = await simulate({
        ...CALM,
        kind,
        mishaps: [befalls('drop', 0, 0, 100), befalls('person-submits-head', 2, 1500)],
      });
      expect(run.greens).toEqual([]);
    },
  );

  test('a text taller than the box and the screen is not green by its end, since its start may be lost', async () => {
    const run = await simulate({ ...KEEPER, text: TALL_TEXT, mishaps: [befalls('lose-paste-start', 0)] });
    expect([progressOf(run).status, run.agent.copiesOf(TALL_TEXT)]).toEqual(['unconfirmed', 0]);
  });

  test('a tail counts where the paste marker had the size of the whole', async () => {
    expect(progressOf(await simulate({ ...CALM, text: TALL_TEXT, TWO_PASTES })).status).toBe('delivered');
  });
});

describe("once our text has left the box, or never showed, what is there is a person's", () => {
  test.each(['none', 'own'] as const)(
    'a recall while ours is queued vetoes nothing (transcript: %s)',
    async (transcript) => {
      const mishaps = [befalls('busy', 0, 0, 4000), befalls('person-recalls-queued', 2, 1500)];
      const run = await withRetry({ ...CALM, kind: 'codex', transcript, mishaps });
      expect([progressOf(run).status, run.agent.received, run.agent.box.text]).toEqual([
        'delivered',
        [CALM.text],
        CALM.text,
      ]);
    },
  );

  test.each([CALM.text, FOLDED_TEXT])('a retry leaves a later folded paste alone (%#)', async (text) => {
    const run = await withRetry({
      ...CALM,
      text,
      mishaps: [befalls('lose-paste', 0), befalls('person-pastes', 1, 6000)],
    });
    expect([progressOf(run).reason, run.writes.length, run.agent.harms]).toEqual(['draft', 1, []]);
  });

  test('a short text does not take a marker for its own, even while we wait for it', async () => {
    const run = await simulate({
      ...CALM,
      mishaps: [befalls('lose-paste', 0), befalls('person-pastes', 1, 400)],
    });
    expect([progressOf(run).reason, brokenBy(run)]).toEqual(['draft', []]);
  });
});

test.each([
  ['rb-thecodeofours', 'delivered'],
  ['rb-anothercode00', 'unconfirmed'],
])('where ancestry proves nothing, the code in its own pane decides a read: %s', async (code, status) => {
  const world = new World({ ...CALM, mishaps: [befalls('drop', 0)] });
  world.send(0, 'first', CALM.text);
  world.start(20_000, async ({ sender }) => {
    world.agent.print(`End of message. Code ${code}`);
    const unread = [{ ...sender.store.messages.get('first'), code: 'rb-thecodeofours' }];
    await observe(sender, KEY, await sender.panes.look({ key: KEY, pane: '%0' }), unread);
  });
  expect(progressOf(await world.run()).status).toBe(status);
});

describe('a record goes to the right message', () => {
  test("a person's equal short prompt, minutes after ours was dropped, is not ours", async () => {
    const world = new World({ ...LOGGED, text: 'continue', mishaps: [befalls('drop', 0)] });
    world.send(0, 'first', 'continue');
    world.start(300_000, async ({ sender }) => {
      world.agent.transcript.add({ kind: 'prompt', text: 'continue' }, world.clock.now);
      await observe(sender, KEY, await sender.panes.look({ key: KEY, pane: '%0' }));
    });
    expect((await world.run()).greens).toEqual([]);
  });

  test("a person's screenshot is not a dropped text that ends in an image's name", async () => {
    const world = new World({ ...LOGGED, mishaps: [befalls('drop', 0)] });
    world.send(0, 'first', 'Delete the old logo and use assets/new.png');
    world.clock.after(2000, () => world.agent.transcript.add({ kind: 'prompt', text: '[Image #1]' }, 2000));
    expect((await world.run()).greens).toEqual([]);
  });

  test('a dropped message does not take the record of its repeat, which comes between a capture and its reading', async () => {
    const world = new World({ ...LOGGED, latencyMs: 3, recordLagMs: 0, mishaps: [befalls('drop', 0)] });
    world.send(0, 'first', CALM.text);
    world.send(6000, 'second', CALM.text);
    expect((await world.run()).greens.map(({ id }) => id)).toEqual(['second']);
  });
});

test('a watcher that saw the box empty during the hook does not disown the text that was put back', async () => {
  const world = new World({ ...LOGGED, mishaps: [befalls('hook-refuses', 0)] });
  world.send(0, 'first', CALM.text);
  world.start(100, async () => {});
  expect(progressOf(await world.run())).toMatchObject({
    reason: 'refused',
    paste: { awaited: { leftBox: false } },
  });
});

describe('a message that was lost does not turn green by the copy of a later equal one', () => {
  test('by its record, where only the first sender is still looking', async () => {
    const run = await simulate({
      ...CALM,
      transcript: 'own',
      later: [
        { afterMs: 0, isSame: false },
        { afterMs: 900, isSame: true },
      ],
      mishaps: [befalls('echo-only', 1, 0, 4000)],
    });
    expect(run.greens.map(({ id }) => id)).toEqual(['later-0', 'later-1']);
  });

  test('by a record that the later one, with no echo of its own, cannot claim', async () => {
    const later = [{ afterMs: 50, isSame: true }];
    const mishaps = [befalls('echo-only', 2, 0, 4000)];
    expect(
      (await simulate({ ...CALM, transcript: 'shared', text: TALL_TEXT, later, mishaps })).greens,
    ).toEqual([]);
  });

  test('by the echo of a paste that a person submitted before any look showed it', async () => {
    const later = [{ afterMs: 6000, isSame: true }];
    const mishaps = [befalls('restart', 4), befalls('person-presses-enter', 5, 40)];
    expect((await simulate({ ...CALM, kind: 'cursor', swallows: 3, later, mishaps })).greens).toEqual([]);
  });

  test('by its echo, where one process has watched both', async () => {
    const run = await simulate({
      ...CALM,
      later: [{ afterMs: 50, isSame: true }],
      swallows: 2,
      mishaps: [befalls('sender-dies', 1, 3), befalls('person-clears', 3)],
    });
    expect(run.greens.map(({ id }) => id)).toEqual(['later-0']);
  });
});

describe("a hook's refusal", () => {
  test('keeps the echo above it from turning green later', async () => {
    const run = await simulate({
      ...KEEPER,
      text: 'Step 1 of the brief\nStep 2 of the brief\nStep 3 of the brief',
      later: [{ afterMs: 0, isSame: false }],
      leftover: true,
      latencyMs: 20,
      mishaps: [befalls('hook-refuses', 2, 3, 1000)],
    });
    expect(progressOf(run, 'later-0')).toMatchObject({ status: 'inbox', reason: 'refused' });
  });

  test.each([
    ['on the screen', { replies: 'flood', swallows: 1, mishaps: [befalls('hook-refuses', 3, 1500, 12_000)] }],
    [
      'in the transcript',
      { transcript: 'own', mishaps: [befalls('drop', 1), befalls('hook-refuses', 2, 1600, 40_000)] },
    ],
  ])('%s is not put down to an earlier message, which a retry would then send twice', async (_, scenario) => {
    const run = await simulate({ ...CALM, later: [{ afterMs: 50, isSame: true }], ...scenario });
    expect([progressOf(run).status, run.agent.submissions.at(-1).fate]).toEqual(['unconfirmed', 'refused']);
  });
});

describe('a frozen agent reads a paste after its sender has given up', () => {
  test('a full box that may hide it is not submitted', async () => {
    const run = await simulate(TWO_PASTES);
    expect([progressOf(run, 'later-0').reason, run.agent.submissions]).toEqual(['draft', []]);
  });

  test("nor is one that may hide it above its own retry's paste", async () => {
    const run = await withRetry({ ...TWO_PASTES, later: [], mishaps: [befalls('lag', 0, 3, 62_000)] });
    expect([run.writes.map(({ what }) => what), progressOf(run).reason]).toEqual([
      ['paste', 'paste'],
      'draft',
    ]);
  });

  test('a full box that hides nothing is submitted by the next retry', async () => {
    const world = new World({ ...TWO_PASTES, mishaps: [befalls('lose-paste', 0)] });
    world.send(0, 'lost', CALM.text);
    world.send(6000, 'tall', TALL_TEXT);
    world.start(60_000, ({ sender }) =>
      deliverAgain(sender, sender.store.messages.get('tall'), { key: KEY, pane: '%0' }, 'a retry'),
    );
    await world.run();
    expect([world.results.get('tall').reason, world.agent.received]).toEqual(['draft', [TALL_TEXT]]);
  });

  test('where an equal message submits it, the one copy turns only that message green', async () => {
    const run = await simulate({
      ...LOGGED,
      later: [{ afterMs: 50, isSame: true }],
      // It wakes to read the first paste, and loses the second.
      mishaps: [befalls('lag', 0, 3, 7000), befalls('lose-paste', 1, 1600)],
    });
    expect(run.writes.at(-1).on.box.id).toBe('first');
    expect([progressOf(run).status, run.greens.map(({ id }) => id)]).toEqual(['inbox', ['later-0']]);
    expect([run.agent.received, brokenBy(run)]).toEqual([[CALM.text], []]);
  });
});

test("once its echo has shown, a person's recall is neither submitted nor reported as in the inbox", async () => {
  const run = await simulate(QUICK_RECALL);
  expect([run.agent.received, progressOf(run).status]).toEqual([[CALM.text], 'unconfirmed']);
});
