// Plays each ending on the real agents, one at a time, and saves it under fixtures/.
// Usage: npm run record -- [KIND...] [--only ENDING,...] [--missing] [--ssh]
import { parseArgs } from 'node:util';
import { nameOf, type RealAgent } from '../real/agent.ts';
import { agentsNamed, REAL_AGENTS } from '../real/agents.ts';
import { endingsOf } from './catalogue.ts';
import { fixtureName, recordedEndings } from './fixture.ts';
import { openStage, type Stage } from './stage.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string' },
    missing: { type: 'boolean' },
    ssh: { type: 'boolean', default: false },
  },
});
const only = values.only?.split(',');
const USUAL = {};

const isRecorded = (kind: string, name: string) =>
  recordedEndings(kind).includes(fixtureName(name, values.ssh));

async function recordAll(agent: RealAgent) {
  const endings = endingsOf(agent);
  const names = (only ?? Object.keys(endings)).filter(
    (name) => name in endings && !(values.missing && isRecorded(nameOf(agent), name)),
  );
  let stage: Stage | undefined;
  for (const name of names) {
    const { setUp = USUAL } = endings[name];
    const startedAt = Date.now();
    const report = (words: string) =>
      console.log(
        `${nameOf(agent)} ${fixtureName(name, values.ssh)}: ${words} (${Math.round((Date.now() - startedAt) / 1000)} s)`,
      );
    let isReusable = false;
    try {
      if (stage?.setUp !== setUp) {
        await stage?.close();
        stage = undefined;
        stage = await openStage(agent, setUp, values.ssh);
      }
      const result = await stage.record(name, endings[name]);
      const { truth, requests } = result.fixture;
      isReusable = result.isReusable;
      const asked = requests.filter(({ from }) => from !== 'side').map(({ from, step }) => step ?? from);
      report(
        `${truth.outcome} ${truth.failure ?? truth.because ?? ''} [${asked}]${result.isRestless ? ' restless' : ''}`,
      );
    } catch (error) {
      report(`NOT RECORDED. ${error.message}`);
      process.exitCode = 1;
    }
    if (isReusable) continue;
    await stage?.close();
    stage = undefined;
  }
  await stage?.close();
}

const known = new Set(REAL_AGENTS.flatMap((agent) => Object.keys(endingsOf(agent))));
const unknown = only?.find((name) => !known.has(name));
if (unknown !== undefined) {
  console.error(`There is no ending called ${unknown}. Choose from: ${[...known].join(', ')}.`);
  process.exit(2);
}
for (const agent of agentsNamed(positionals)) await recordAll(agent);
