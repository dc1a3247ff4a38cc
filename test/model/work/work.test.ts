import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { POLICY } from '../../../src/plans/recovery.ts';
import { RULES } from '../../../src/turns/judge.ts';
import { brokenBy, EXEMPTIONS, excuseFor } from './exemptions.ts';
import { Machine, replace } from './machine.ts';
import { anyScenario, type Scenario } from './scenario.ts';
import { FOR_GUARDS, FOR_RULES, RARE } from './witnesses.ts';
import { simulate } from './world.ts';

const seed = Number(process.env.MODEL_SEED ?? 1);
const numRuns = Number(process.env.MODEL_RUNS ?? 15);

const machine = new Machine();
afterAll(() => machine.close());

async function expectPromisesKept(scenario: Scenario) {
  const run = await simulate(machine, scenario);
  expect(brokenBy(run), run.story.join('\n')).toEqual([]);
  return run;
}

test('whatever befalls the work or its courier, every promise holds, and each exemption is rare', async () => {
  const runs = Object.fromEntries(Object.keys(EXEMPTIONS).map((name) => [name, 0]));
  const property = fc.asyncProperty(anyScenario, async (scenario) => {
    const run = await expectPromisesKept(scenario);
    for (const name of new Set(run.referee.breaches.map((breach) => excuseFor(breach)))) runs[name] += 1;
  });
  await fc.assert(property, { seed, numRuns });

  if (process.env.MODEL_RUNS) console.table(runs);
  const most = (name: string) => Math.ceil((EXEMPTIONS[name].cap * numRuns) / 100);
  expect(Object.entries(runs).filter(([name, count]) => count > most(name))).toEqual([]);
}, 0);

test.each(Object.keys(RARE))('%s', async (name) => {
  expect((await expectPromisesKept(RARE[name])).referee.breaches).toEqual([]);
});

describe.each([
  ['a rule of the judge', RULES, FOR_RULES],
  ['a guard of the policy', POLICY, FOR_GUARDS],
])('the check fails without %s:', (_, table, witnesses) => {
  const names = Object.keys(table).flatMap((stage) => Object.keys(table[stage]).map((name) => [stage, name]));

  test.each(names)('%s, %s', async (stage, name) => {
    const scenario = witnesses[stage]?.[name];
    expect(scenario, 'Add a night that needs it to witnesses.ts.').toBeDefined();
    await expectPromisesKept(scenario);

    const { [name]: _, ...others } = table[stage];
    const undo = replace(table, { [stage]: others });
    expect(brokenBy(await simulate(machine, scenario).finally(undo))).not.toEqual([]);
  });
});

describe.each(Object.keys(EXEMPTIONS))('the exemption where %s', (name) => {
  const { [name]: exemption, ...others } = EXEMPTIONS;

  // If this fails because the case is mended, strike it from the table and from the manual.
  test('is needed', async () => {
    expect(brokenBy(await expectPromisesKept(exemption.shownBy), others)).not.toEqual([]);
  });

  test('is a limit in the manual', () => {
    const manual = readFileSync(new URL('../../../docs/limits.md', import.meta.url), 'utf8');
    expect(manual).toContain(exemption.limit);
  });
});
