import { Refusal } from '../errors.ts';
import type { Agent } from '../fleet/agent.ts';
import { agentsOrRefuse } from '../fleet/fleet.ts';
import { resolveTarget } from '../fleet/targets.ts';
import { stripControls } from '../screen/plain.ts';
import { survey } from '../send/survey.ts';
import type { Context } from './shared/context.ts';
import { hostOfTarget, loadHosts } from './shared/hosts.ts';

/** An agent and its screen, as plain text. */
export async function peek(context: Context, target: string): Promise<{ agent: Agent; screen: string }> {
  const { config, server } = context;
  const host = await hostOfTarget(context, target);
  if (host) return (await loadHosts()).peekOn(config, host, target);
  const seen = await survey(server.fleet, server.sender);
  const agent = resolveTarget(target, agentsOrRefuse(seen));
  const frame = seen.observations.get(agent.key)?.frame;
  if (!frame) throw new Refusal('exited', `${agent.name} has exited, so it has no screen to show.`);
  server.fleet.markRead(agent.key, Date.now());
  return { agent, screen: stripControls(frame.ansi).replace(/ +$/gm, '').trimEnd() };
}
