import type { State } from '../../agents/reading.ts';
import { waitFor } from '../../delivery/wait.ts';
import type { Agent } from '../../fleet/agent.ts';
import { lookOf } from '../../fleet/looks.ts';
import { oneLine } from '../../screen/plain.ts';
import { type GlobalOptions, tether, withCore } from '../context.ts';
import { paint, print, printJson, table, tell } from '../output.ts';

/** As timeout(1) exits. */
const TIMED_OUT = 124;

interface Options extends GlobalOptions {
  for?: State[];
  timeout?: number;
}

export async function waitCommand(target: string, options: Options): Promise<void> {
  const { for: states = ['idle'], timeout: timeoutMs } = options;
  const { reached, agents } = await withCore(options, (core) =>
    waitFor(core, target, { states, timeoutMs, signal: tether(options) }),
  );
  if (options.json) printJson(...agents.map((agent) => ({ ...agent, reached })));
  else print(...table(agents.map(rowOf)));
  if (reached) return;

  const astray = agents.filter(({ state }) => !states.includes(state));
  const exited = astray.filter(({ state }) => state === 'exited');
  process.exitCode = exited.length > 0 ? 1 : TIMED_OUT;
  if (exited.length > 0) tell(`readback: ${namesOf(exited)} exited.`);
  else if (astray.length > 0)
    tell(`readback: timed out waiting for ${namesOf(astray)} to be ${states.join(' or ')}.`);
  else tell('readback: timed out with a message still on its way, or unanswered. See `readback inbox`.');
}

function rowOf(agent: Agent): string[] {
  const { glyph, word, colour } = lookOf(agent);
  return [oneLine(agent.name), paint(colour, `${glyph} ${word}`), oneLine(agent.question ?? '')];
}

function namesOf(agents: Agent[]): string {
  return agents.map(({ name }) => oneLine(name)).join(', ');
}
