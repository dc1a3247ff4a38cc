import type { Agent } from '../fleet/agent.ts';
import type { Context } from './shared/context.ts';
import { withoutGroupOfOne } from './shared/groups.ts';
import { hostOfTarget, loadHosts } from './shared/hosts.ts';
import { agentsByKey } from './shared/targets.ts';

/** Names the agent that a target or a key stands for. */
export async function rename(
  context: Context,
  agent: string | Pick<Agent, 'key'>,
  name: string,
): Promise<Pick<Agent, 'name' | 'pane' | 'kind'>> {
  const { host, pane: target } =
    typeof agent === 'string' ? await locate(context, agent) : (await agentsByKey(context, [agent.key]))[0];
  return host
    ? (await loadHosts()).renameOn(context.config, host, target, name)
    : context.server.fleet.rename(target, name);
}

async function locate(context: Context, target: string): Promise<{ host: string | undefined; pane: string }> {
  const pane = await withoutGroupOfOne(context, target);
  return { host: await hostOfTarget(context, pane), pane };
}
