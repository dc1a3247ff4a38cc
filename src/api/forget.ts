import type { Agent } from '../fleet/agent.ts';
import { agentsOrRefuse, resolveTarget } from '../fleet/targets.ts';
import { Refusal } from '../system/errors.ts';
import type { Context } from './shared/context.ts';
import { withoutGroupOfOne } from './shared/groups.ts';
import { hostOfTarget, loadHosts } from './shared/hosts.ts';

/** Drops an exited agent from the list. */
export async function forget(
  context: Context,
  given: string,
): Promise<Pick<Agent, 'name' | 'pane' | 'kind'>> {
  const target = await withoutGroupOfOne(context, given);
  const host = await hostOfTarget(context, target);
  if (host) return (await loadHosts()).forgetOn(context.config, host, target);
  const agent = resolveTarget(target, agentsOrRefuse(await context.server.fleet.listAgents()));
  if (agent.state !== 'exited') {
    throw new Refusal(
      'not-exited',
      `${agent.name} is still running in ${agent.pane}. Only an exited agent can be forgotten.`,
    );
  }
  context.ledger.knownAgents.remove(agent.key);
  return agent;
}
