// Real agents on the mock model, to play with by hand: npx tsx test/real/sandbox.ts claude codex grok
import { once } from 'node:events';
import { join } from 'node:path';
import { openFleet } from '../rig/fleet.ts';
import { REAL_AGENTS } from './agents.ts';
import { type Launched, launch } from './launch.ts';
import { KEY_WORDS } from './model.ts';

const known = REAL_AGENTS.map(({ kind }) => kind);
const kinds = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = kinds.find((kind) => !known.includes(kind));
if (unknown) {
  console.error(`There is no agent called ${unknown}. Choose from: ${known.join(', ')}.`);
  process.exit(2);
}

const ended = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => once(process, signal)));
const fleet = await openFleet();
const running: Launched[] = [];
try {
  for (const agent of REAL_AGENTS) if (kinds.includes(agent.kind)) running.push(await launch(fleet, agent));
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
