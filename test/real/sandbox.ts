// Real agents on the mock model, to play with by hand: npx tsx test/real/sandbox.ts claude codex grok
import { once } from 'node:events';
import { join } from 'node:path';
import { openFleet } from '../rig/fleet.ts';
import { nameOf } from './agent.ts';
import { agentsNamed } from './agents.ts';
import { type Launched, launch } from './launch.ts';
import { KEY_WORDS } from './model.ts';

const agents = agentsNamed(process.argv.slice(2));
const kinds = agents.map(nameOf);

const ended = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
const fleet = await openFleet();
const running: Launched[] = [];
try {
  for (const agent of agents) running.push(await launch(fleet, agent, { name: nameOf(agent) }));
  const words = Object.entries(KEY_WORDS).map(([word, effect]) => `  ${word.padEnd(10)} ${effect}`);
  console.log(`Running on a mock model: ${kinds.join(', ')}

  watch one:  tmux -S ${fleet.socket} attach -t ${kinds[0]}
  the deck:   READBACK_HOME=${fleet.env.READBACK_HOME} node ${join(fleet.dist, 'readback.js')} -S ${fleet.socket}

A message that holds one of these words changes the reply:
${words.join('\n')}

Ctrl-C, or \`kill ${process.pid}\`, ends the agents and removes their files.`);
  await ended;
} finally {
  await fleet.stop();
  await Promise.all(running.map(({ model }) => model.close()));
}
