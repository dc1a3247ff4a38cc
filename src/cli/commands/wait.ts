import type { State } from '../../agents/reading.ts';
import { withApi } from '../../api/api.ts';
import type { Agent } from '../../fleet/agent.ts';
import { stateStyle } from '../../fleet/state-style.ts';
import { oneLine } from '../../system/ansi/plain.ts';
import { apiOptions, type GlobalOptions, stdinClosed } from '../context.ts';
import { paint, print, printJson, printNote, TIMED_OUT, table } from '../output.ts';

interface Options extends GlobalOptions {
  for?: State[];
  timeout?: number;
  any?: boolean;
}

export async function waitCommand(target: string, options: Options): Promise<void> {
  const { for: states = ['idle'], timeout: timeoutMs = Infinity, any } = options;
  const { reached, agents } = await withApi(apiOptions(options), (api) =>
    api.wait(target, { states, timeoutMs, any, signal: stdinClosed(options) }),
  );
  if (options.json) printJson(...agents.map((agent) => ({ ...agent, reached })));
  else print(...table(agents.map(rowOf)));
  if (reached) return;

  const others = agents.filter(({ state }) => !states.includes(state));
  const exited = others.filter(({ state }) => state === 'exited');
  const hasFailed = exited.length >= (any ? agents.length : 1);
  process.exitCode = hasFailed ? 1 : TIMED_OUT;
  if (hasFailed) printNote(`readback: ${namesOf(exited)} exited.`);
  else if (others.length > 0)
    printNote(
      `readback: timed out waiting for ${any ? 'one of ' : ''}${namesOf(others)} to be ${states.join(' or ')}.`,
    );
  else printNote('readback: timed out with a message still on its way, or unanswered. See `readback inbox`.');
}

function rowOf(agent: Agent): string[] {
  const { glyph, word, colour } = stateStyle(agent);
  return [oneLine(agent.name), paint(colour, `${glyph} ${word}`), oneLine(agent.question ?? '')];
}

function namesOf(agents: Agent[]): string {
  return agents.map(({ name }) => oneLine(name)).join(', ');
}
