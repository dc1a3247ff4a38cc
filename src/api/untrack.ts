import type { Agent } from '../fleet/agent.ts';
import { panesNamed } from '../fleet/pane-targets.ts';
import { agentsOrRefuse, isNameAmong, resolveTarget } from '../fleet/targets.ts';
import { oneLine } from '../system/ansi/plain.ts';
import { Refusal } from '../system/errors.ts';
import { listPanes, setTracking } from '../system/tmux/panes.ts';
import type { Context } from './shared/context.ts';
import { hostOfTarget, loadHosts } from './shared/hosts.ts';

/** Ends a tracking, and drops its agent from the list. */
export async function untrack(
  context: Context,
  target: string,
): Promise<Pick<Agent, 'name' | 'pane' | 'kind'>> {
  const host = await hostOfTarget(context, target);
  if (host) return (await loadHosts()).untrackOn(context.config, host, target);
  const { tmux, fleet } = context.server;
  const agents = agentsOrRefuse(await fleet.listAgents());
  const named = isNameAmong(target, agents) ? [] : panesNamed(target, await listPanes(tmux));
  const holdsNone = named.length > 0 && !agents.some(({ pane }) => named.some(({ id }) => id === pane));
  const agent = holdsNone ? undefined : resolveTarget(target, agents);
  if (!agent?.tracked)
    throw new Refusal('not-tracked', `"${oneLine(target)}" is not tracked, so nothing was changed.`);
  // The pane of one that has exited may be gone, or tracked anew.
  if (agent.state !== 'exited') await setTracking(tmux, agent.pane, null);
  context.ledger.knownAgents.remove(agent.key);
  await fleet.listAgents();
  return { name: agent.name, pane: agent.pane, kind: agent.kind };
}
