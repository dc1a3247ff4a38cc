import type { Agent } from '../fleet/agent.ts';
import type { Core } from './core.ts';

/** The agents of every host in the config. With none there, no code for them is loaded. */
export async function remoteAgents(core: Core): Promise<Agent[]> {
  return core.config.hosts ? (await import('../hosts/roster.ts')).listHosts(core) : [];
}
