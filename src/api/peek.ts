import { survey } from '../courier/survey.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Survey } from '../fleet/fleet.ts';
import { agentsOrRefuse, resolveTarget } from '../fleet/targets.ts';
import { stripControls } from '../system/ansi/plain.ts';
import { type Failure, keepFailure, Refusal } from '../system/errors.ts';
import type { Context, Server } from './shared/context.ts';
import { withoutGroupOfOne, withoutGroups } from './shared/groups.ts';
import { hostOfTarget, loadHosts } from './shared/hosts.ts';
import { resolve } from './shared/targets.ts';

/** An agent and its screen, as plain text. */
export interface Peeked {
  agent: Agent;
  screen: string;
}

export async function peek(context: Context, given: string): Promise<Peeked> {
  const target = await withoutGroupOfOne(context, given);
  const { config, server } = context;
  const host = await hostOfTarget(context, target);
  if (host) return (await loadHosts()).peekOn(config, host, target);
  const seen = await survey(server.fleet, server.sender);
  return screenOf(server, resolveTarget(target, agentsOrRefuse(seen)), seen);
}

/** The same for each agent of a list or a glob. One that has no screen to show does not stop the others. */
export async function peekAll(context: Context, target: string): Promise<(Peeked | Failure)[]> {
  if (!/[,*?]/.test(await withoutGroups(context, target))) return [await peek(context, target)];
  const { config, server } = context;
  const { agents } = await resolve(context, target);
  let seen: Survey | undefined;
  async function peekAt(agent: Agent): Promise<Peeked> {
    if (agent.host) return (await loadHosts()).peekOn(config, agent.host, agent.name);
    seen ??= await survey(server.fleet, server.sender);
    return screenOf(server, seen.agents.find(({ key }) => key === agent.key) ?? agent, seen);
  }
  const results: (Peeked | Failure)[] = [];
  // One at a time, since sshd allows ten sessions on a connection.
  for (const agent of agents) results.push(await peekAt(agent).catch(keepFailure));
  return results;
}

function screenOf(server: Server, agent: Agent, seen: Survey): Peeked {
  const frame = seen.observations.get(agent.key)?.frame;
  if (!frame) throw new Refusal('exited', `${agent.name} has exited, so it has no screen to show.`);
  server.fleet.markRead(agent.key, Date.now());
  return { agent, screen: stripControls(frame.ansi).replace(/ +$/gm, '').trimEnd() };
}
