import type { Agent } from '../fleet/agent.ts';
import type { Context } from './shared/context.ts';
import { hostOfTarget, loadHosts } from './shared/hosts.ts';
import { agentsByKey } from './shared/targets.ts';

/** Names the agent that a target or a key stands for, for as long as its pane lasts. */
export async function rename(
  context: Context,
  agent: string | Pick<Agent, 'key'>,
  name: string,
): Promise<Pick<Agent, 'name' | 'pane' | 'kind'>> {
  const { host, pane: target } =
    typeof agent === 'string'
      ? { host: await hostOfTarget(context, agent), pane: agent }
      : (await agentsByKey(context, [agent.key]))[0];
  return host
    ? (await loadHosts()).renameOn(context.config, host, target, name)
    : context.server.fleet.rename(target, name);
}
