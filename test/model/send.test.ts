import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { GUARDS, type Guards } from '../../src/delivery/send/decide.ts';
import { brokenBy } from './promises.ts';
import { anyScenario, befalls, CALM, KEEPER, RARE, TALL_TEXT, TORN, wellBehaved } from './scenario.ts';
import { simulate } from './simulate.ts';

const seed = Number(process.env.MODEL_SEED ?? 1);
const numRuns = Number(process.env.MODEL_RUNS ?? 1500);

const keepsPromises = (guards: Guards) =>
  fc.property(anyScenario, (scenario) => {
    expect(brokenBy(simulate(scenario, guards))).toEqual([]);
  });

const turnsGreen = (guards: Guards) =>
  fc.property(wellBehaved, (scenario) => simulate(scenario, guards).copiesAtGreen === 1);

const safety = { seed, numRuns, examples: RARE.map((scenario) => [scenario]) };
const liveness = { seed, numRuns: Math.ceil(numRuns / 5) };

test('whatever befalls the agent or the sender, every promise holds', () => {
  fc.assert(keepsPromises(GUARDS), safety);
}, 0);

test('a well-behaved agent gets one copy, and the sender a green', () => {
  fc.assert(turnsGreen(GUARDS), liveness);
}, 0);

describe.each(Object.keys(GUARDS))('the check fails without a guard %s:', (stage) => {
  test.each(Object.keys(GUARDS[stage]))('%s', (name) => {
    const { [name]: _, ...others } = GUARDS[stage];
    const weakened = { ...GUARDS, [stage]: others };
    const fails = (property, options) =>
      fc.check(property(weakened), { ...options, endOnFailure: true }).failed;

    expect(fails(turnsGreen, { seed, numRuns: 30 }) || fails(keepsPromises, safety)).toBe(true);
  });
});

test('the check fails where one look at a queued message is trusted', () => {
  expect(brokenBy(simulate(TORN, GUARDS, { trustsOneLook: true }))).toEqual([
    'green only if the agent took it',
  ]);
});

// Each is an exception in promises.ts and in docs/assurance.md. If one stops happening, strike it from both.
describe('what no screen can show', () => {
  test('a dialog that opens between the last look and the key is answered', () => {
    const run = simulate({ ...CALM, kind: 'grok', mishaps: [befalls('dialog', 1, 9)] });
    expect(run.agent.harms).toEqual(['answered a dialog']);
  });

  test('a frozen agent submits a message that was reported as in the inbox', () => {
    const run = simulate({ ...CALM, mishaps: [befalls('lag', 2, 0, 6000)] });
    expect(run).toMatchObject({ status: 'inbox', copiesAtGreen: 1, agent: { copies: 1 } });
  });

  test('a frozen agent that keeps sent text takes a copy for each press', () => {
    expect(simulate({ ...KEEPER, mishaps: [befalls('lag', 2)] }).agent.copies).toBe(2);
  });

  test('a text taller than the box and the screen is green by its end, though its start was lost', () => {
    const run = simulate({ ...KEEPER, text: TALL_TEXT, mishaps: [befalls('lose-paste-start', 0)] });
    expect(run).toMatchObject({ status: 'delivered', agent: { copies: 0 } });
  });
});
