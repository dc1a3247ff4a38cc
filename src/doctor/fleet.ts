import { existsSync } from 'node:fs';
import type { Core } from '../delivery/core.ts';
import { isCourierRunning } from '../delivery/courier/election.ts';
import type { Agent } from '../fleet/agent.ts';
import { lookOf } from '../fleet/looks.ts';
import type { Sighting } from '../fleet/sighting.ts';
import { transcriptsOf } from '../fleet/transcripts.ts';
import { broken, type Check, type Finding, ok, warning } from './check.ts';

export function examineCourier(core: Core, env: NodeJS.ProcessEnv): Finding {
  const open = core.ledger.messages.open().filter(({ socket }) => socket === core.tmux.socket);
  const waiting = open.filter(({ status }) => status !== 'sending').length;
  const mail = `${waiting} undelivered ${waiting === 1 ? 'message' : 'messages'}`;
  const isOff = env.READBACK_COURIER === 'off';
  if (isCourierRunning(core)) return ok(`running, with ${mail}`);
  if (waiting > 0) {
    const cause = isOff ? ', and READBACK_COURIER=off keeps a send from starting one' : '';
    return broken(`No courier is running for ${mail}${cause}. Run \`readback courier\`, or open the deck.`);
  }
  if (!isOff) return ok('not running; a send starts one when it is needed');
  return warning(
    'READBACK_COURIER=off, so mail moves only while the deck or `readback courier` runs. Unset it to let a send start one.',
  );
}

export async function checkAgents(core: Core): Promise<Check[]> {
  const { agents, sightings } = await core.fleet.survey();
  if (agents.length > 0) return agents.map((agent) => checkAgent(agent, sightings.get(agent.key)));
  const advice =
    'No agent was found. Start one in tmux; `readback ls --all` lists the panes that were passed over.';
  return [{ check: 'agent', ...warning(advice) }];
}

function checkAgent(agent: Agent, sighting: Sighting | undefined): Check {
  const { name, pane, kind, state } = agent;
  const transcript = (sighting && transcriptsOf(sighting).find((path) => existsSync(path))) ?? null;
  return {
    check: 'agent',
    ...examineAgent(agent, sighting, transcript),
    agent: { name, pane, kind, state, transcript },
  };
}

function examineAgent(agent: Agent, sighting: Sighting | undefined, transcript: string | null): Finding {
  const facts = `${agent.name} (${agent.pane}) · ${agent.kind} · ${lookOf(agent).word}`;
  if (!sighting) return warning(`${facts}. Start it again, or drop it with \`readback forget\`.`);
  if (agent.state === 'unknown')
    return warning(
      `${facts}. Its screen is not recognised, so nothing is typed into it. For a bug report, save the frame: \`readback explain ${agent.pane} --save frame.json\`.`,
    );
  if (!sighting.profile.transcript) return ok(`${facts} · read from its screen alone`);
  return ok(`${facts} · ${transcript ? 'transcript found' : 'no transcript found yet'}`);
}
