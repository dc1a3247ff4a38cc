import { readFileSync } from 'node:fs';
import { parse } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { profileFrom } from '../../../src/agents/learning/patterns.ts';
import { takenForIdle } from '../../agents/learnt.ts';
import { startFleet } from '../../rig/fleet.ts';
import { REAL_AGENTS } from '../agents.ts';
import { launch } from '../launch.ts';
import { writeFiles } from '../settings.ts';

const FOLDER = '.config/readback/agents';
const LONG = Array.from({ length: 40 }, (_, at) => `Step ${at + 1}: check the orders table.`).join('\n');

test.for(REAL_AGENTS)('$kind $version is learnt from nothing', async (agent, { annotate }) => {
  const fleet = await startFleet();
  await writeFiles(fleet.env.HOME, { [`${FOLDER}/${agent.kind}.toml`]: { process: { names: ['hidden'] } } });
  const pane = await launch(fleet, agent);
  onTestFinished(() => pane.model.close());
  expect((await fleet.readback(['ls', '--json'])).json).toEqual([]);

  const start = performance.now();
  const learnt = await fleet.readback(['learn', agent.kind, '--as', 'fresh', '--yes', '--json']);
  expect(learnt.exitCode, `${learnt.stdout}${learnt.stderr}\n${await pane.screen()}`).toBe(0);
  const [{ file, frames, notLearnt }] = learnt.json;
  const seconds = Math.round((performance.now() - start) / 1000);
  await annotate(`Learnt in ${seconds} s, all but: ${notLearnt.join(', ')}`);
  expect(pane.model.heard.filter((text) => /# rb\w{4} /.test(text))).toEqual([]);
  expect((await fleet.readback(['profile', 'check', 'fresh', frames])).exitCode).toBe(0);

  for (const brief of ['Fix the rounding of refunds.', LONG]) {
    const { json } = await fleet.readback(['ask', agent.kind, '--json', '--timeout', '60s'], {
      input: brief,
    });
    expect(json, await pane.screen()).toMatchObject([{ status: 'delivered', answer: 'Understood.' }]);
    expect(pane.model.copiesOf(brief)).toBe(1);
  }
  expect(takenForIdle(agent.kind, profileFrom(parse(readFileSync(file, 'utf8'))))).toEqual([]);
});
