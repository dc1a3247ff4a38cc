import type { MailLedger } from '../../delivery/store.ts';
import type { Agent } from '../../fleet/agent.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import type { KnownAgent } from '../../ledger/known-agents.ts';
import { Failure } from '../../system/errors.ts';
import type { Server } from './context.ts';

/** Who is here, for a command that may be meant for a host, and so must work where there is no tmux. */
export async function localAgents(fleet: Fleet): Promise<Agent[]> {
  try {
    return (await fleet.listAgents()).agents;
  } catch (error) {
    if (error instanceof Failure && error.code === 'no-tmux') return [];
    throw error;
  }
}

/** The agents of a server: as they are or, where a sandbox hides tmux, as they were last seen. */
export async function liveOrKnownAgents(
  { knownAgents }: MailLedger,
  { fleet, socket }: Server,
): Promise<{ agents: (Agent | KnownAgent)[]; areLive: boolean }> {
  const known = knownAgents.on(socket);
  try {
    const { agents, noServer } = await fleet.listAgents();
    const areLive = noServer === null && agents.some(({ state }) => state !== 'exited');
    return { agents: areLive ? agents : known, areLive };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { agents: known, areLive: false };
  }
}
