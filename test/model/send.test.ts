import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { GUARDS, type Guards } from '../../src/delivery/decide.ts';
import { brokenBy, EXEMPTIONS, excuseFor } from './exemptions.ts';
import { breachesIn } from './promises.ts';
import { anyScenario, befalls, CALM, RARE, TORN, wellBehaved } from './scenario.ts';
import { simulate, type World } from './world.ts';

const seed = Number(process.env.MODEL_SEED ?? 1);
const numRuns = Number(process.env.MODEL_RUNS ?? 1500);

const keepsPromises = (guards: Guards, onRun = (_: World) => {}) =>
  fc.asyncProperty(anyScenario, async (scenario) => {
    const run = await simulate(scenario, { guards });
    expect(brokenBy(run)).toEqual([]);
    onRun(run);
  });

const turnsGreen = (guards: Guards) =>
  fc.asyncProperty(
    wellBehaved,
    async (scenario) => (await simulate(scenario, { guards })).greens[0]?.copies === 1,
  );

const safety = { seed, numRuns, examples: RARE.map((scenario) => [scenario]) };
const liveness = { seed, numRuns: Math.ceil(numRuns / 5) };

test('whatever befalls the agent or the sender, every promise holds, and each exemption is rare', async () => {
  const runs = Object.fromEntries(Object.keys(EXEMPTIONS).map((name) => [name, 0]));
  const count = (run: World) => {
    for (const name of new Set(breachesIn(run).map((breach) => excuseFor(breach, run)))) runs[name] += 1;
  };
  await fc.assert(keepsPromises(GUARDS, count), safety);

  if (process.env.MODEL_RUNS) console.table(runs);
  expect(Object.entries(runs).filter(([name, n]) => (100 * n) / numRuns > EXEMPTIONS[name].cap)).toEqual([]);
}, 0);

test('a well-behaved agent gets one copy, and the sender a green', async () => {
  await fc.assert(turnsGreen(GUARDS), liveness);
}, 0);

// A half-drawn frame can read as any of these.
test.each([
  ['dialog', 'before', 0, 0],
  ['scroll', 'before', 0, 0],
  ['restart', 'before', 0, 0],
  ['unknown-screen', 'before', 0, 0],
  ['dialog', 'after', 1, 2],
  ['scroll', 'after', 1, 2],
  ['unknown-screen', 'after', 1, 2],
])('%s, for a moment %s the paste, does not end the send', async (what, _, afterWrite, delayMs) => {
  const run = await simulate({ ...CALM, mishaps: [befalls(what, afterWrite, delayMs, 100)] });
  expect(run.results.get('first').status).toBe('delivered');
  expect([run.agent.received, brokenBy(run)]).toEqual([[CALM.text], []]);
});

describe.each(Object.keys(GUARDS))('the check fails without a guard %s:', (stage) => {
  test.each(Object.keys(GUARDS[stage]))('%s', async (name) => {
    const { [name]: _, ...others } = GUARDS[stage];
    const weakened = { ...GUARDS, [stage]: others };
    const fails = async (property, options) =>
      (await fc.check(property(weakened), { ...options, endOnFailure: true })).failed;

    expect((await fails(turnsGreen, { seed, numRuns: 30 })) || (await fails(keepsPromises, safety))).toBe(
      true,
    );
  });
});

test('the check fails where one look at a queued message is trusted', async () => {
  expect(brokenBy(await simulate(TORN, { trustsOneLook: true }))).toEqual([
    'green only if the agent took it',
  ]);
});

describe.each(Object.keys(EXEMPTIONS))('the exemption where %s', (name) => {
  const { [name]: exemption, ...others } = EXEMPTIONS;

  // If this fails because the case is mended, strike it from the table and from the manual.
  test('is needed for each promise that it names', async () => {
    const runs = await Promise.all(exemption.shownBy.map((scenario) => simulate(scenario)));
    expect(runs.flatMap((run) => brokenBy(run))).toEqual([]);
    expect(new Set(runs.flatMap((run) => brokenBy(run, others)))).toEqual(new Set(exemption.promises));
  });

  test('is a known risk in the manual', () => {
    const manual = readFileSync(new URL('../../docs/limits.md', import.meta.url), 'utf8');
    expect(manual.split('## Known risks')[1]).toContain(exemption.risk);
  });
});

describe('what no screen can show', () => {
  test('a dialog that opens between the last look and the key is answered', async () => {
    const run = await simulate({ ...CALM, kind: 'grok', mishaps: [befalls('dialog', 1, 9)] });
    expect(run.agent.harms.map(({ what }) => what)).toEqual(['answered a dialog']);
  });
});
