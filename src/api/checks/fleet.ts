import type { Agent } from '../../fleet/agent.ts';
import type { Observation } from '../../fleet/observation.ts';
import { stateStyle } from '../../fleet/state-style.ts';
import { type Witness, witnessOf } from '../../fleet/transcripts/witness.ts';
import { plural } from '../../system/text.ts';
import type { Context } from '../shared/context.ts';
import { broken, type Check, type Finding, ok, warning } from './check.ts';

export function examineCourier({ ledger, server }: Context, env: NodeJS.ProcessEnv): Finding {
  const open = ledger.messages.openOn(server.socket);
  const waiting = open.filter(({ progress }) => progress.status !== 'sending').length;
  const mail = plural(waiting, 'undelivered message');
  const isOff = env.READBACK_COURIER === 'off';
  if (ledger.roles.isCourierRunning(server.socket)) return ok(`running, with ${mail}`);
  if (waiting > 0) {
    const cause = isOff ? ', and READBACK_COURIER=off keeps a send from starting one' : '';
    return broken(`No courier is running for ${mail}${cause}. Run \`readback courier\`, or open the deck.`);
  }
  if (!isOff) return ok('not running; a send starts one when it is needed');
  return warning(
    'READBACK_COURIER=off, so mail moves only while the deck or `readback courier` runs. Unset it to let a send start one.',
  );
}

export async function checkAgents({ server }: Context): Promise<Check[]> {
  const { agents, observations } = await server.fleet.survey();
  if (agents.length > 0) return agents.map((agent) => checkAgent(agent, observations.get(agent.key)));
  const advice =
    'No agent was found. Start one in tmux; `readback ls --all` lists the panes that were passed over.';
  return [{ check: 'agent', ...warning(advice) }];
}

function checkAgent(agent: Agent, observation: Observation | undefined): Check {
  const { name, pane, kind, state } = agent;
  const witness = observation && witnessOf(observation);
  return {
    check: 'agent',
    ...examineAgent(agent, witness),
    agent: {
      name,
      pane,
      kind,
      state,
      transcript: witness?.path ?? null,
      witness: witness?.kind ?? null,
      witnessReason: witness?.reason ?? null,
    },
  };
}

function examineAgent(agent: Agent, witness: Witness | undefined): Finding {
  const facts = `${agent.name} (${agent.pane}) · ${agent.kind} · ${stateStyle(agent).word}`;
  if (!witness) return warning(`${facts}. Start it again, or drop it with \`readback forget\`.`);
  if (agent.state === 'unknown' && agent.tracked)
    return warning(
      `${facts} · witness: screen (${witness.reason}). No box of its own has the keys, so nothing is typed into it. \`readback explain ${agent.pane}\` says why.`,
    );
  if (agent.state === 'unknown')
    return warning(
      `${facts}. Its screen is not recognised, so nothing is typed into it. For a bug report, save the frame: \`readback explain ${agent.pane} --save frame.json\`.`,
    );
  return ok(`${facts} · witness: ${witness.kind} (${witness.reason})`);
}
