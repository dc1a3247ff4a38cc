import type { Agent } from '../fleet/agent.ts';
import { checkName } from '../fleet/names.ts';
import { agentsOrRefuse, resolveTarget } from '../fleet/targets.ts';
import { Refusal } from '../system/errors.ts';
import { namePane } from '../system/tmux/panes.ts';
import type { Context, Server } from './shared/context.ts';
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
    : renameHere(context.server, target, name);
}

async function renameHere({ tmux, fleet }: Server, target: string, name: string): Promise<Agent> {
  checkName(name);
  const agents = agentsOrRefuse(await fleet.listAgents());
  const agent = resolveTarget(target, agents);
  if (agent.state === 'exited')
    throw new Refusal('exited', `${agent.name} has exited. Name it once it runs again.`);
  const holder = agents.find((other) => other.name === name && other !== agent && other.state !== 'exited');
  if (holder)
    throw new Refusal('name-taken', `${holder.pane} is already called ${name}. Choose another name.`);
  await namePane(tmux, agent.pane, name);
  await fleet.listAgents();
  return { ...agent, name };
}

async function locate(context: Context, target: string): Promise<{ host: string | undefined; pane: string }> {
  const pane = await withoutGroupOfOne(context, target);
  return { host: await hostOfTarget(context, pane), pane };
}
