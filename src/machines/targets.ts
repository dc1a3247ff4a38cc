import { ownName } from '../delivery/address.ts';
import type { Agent } from '../fleet/agent.ts';
import { globMatcher, isGlob, isNameAmong, resolveTargets } from '../fleet/targets.ts';
import { oneLine } from '../system/ansi/plain.ts';
import type { Config } from '../system/config/schema.ts';
import { Refusal } from '../system/errors.ts';
import { type Listing, listHost, unseenAgent } from './listing.ts';
import { hostNames } from './ssh.ts';

/** The hosts that one part of a target names. A local agent that is called exactly so comes first. */
export function hostsNamed(config: Config, part: string, local: Agent[]): string[] {
  if (!part.includes(':') || isNameAmong(part, local)) return [];
  return hostNames(config).filter(globMatcher(part.slice(0, part.indexOf(':'))));
}

/** As `resolveTargets`, where any part may be `HOST:TARGET`. Only the hosts that it names are asked. */
export async function resolveAcross(
  config: Config,
  home: string,
  target: string,
  local: Agent[],
  self?: string,
): Promise<Agent[]> {
  const parts = (isNameAmong(target, local) ? [] : target.split(','))
    .map((part) => part.trim())
    .filter(Boolean)
    .map((part) => ({ part, hosts: hostsNamed(config, part, local) }));
  const named = new Set(parts.flatMap(({ hosts }) => hosts));
  if (named.size === 0) return resolveTargets(target, local, self);

  const listings = await Promise.all([...named].map((host) => listHost(config, home, host)));
  const agents = parts.flatMap(({ part, hosts }) => {
    if (hosts.length === 0) return resolveTargets(part, local);
    return resolveOn(
      listings.filter(({ host }) => hosts.includes(host)),
      part,
    );
  });
  return [...new Map(agents.map((agent) => [agent.key, agent])).values()].filter(({ key }) => key !== self);
}

/** The agents of a host that a target, as it would be written there, names. */
export function matchOn({ agents }: Listing, target: string): Agent[] {
  const asThere = agents.map((agent) => ({ ...agent, name: ownName(agent.name), agent }));
  try {
    return resolveTargets(target, asThere).map(({ agent }) => agent);
  } catch (error) {
    if (error instanceof Refusal && error.code === 'no-such-target') return [];
    throw error;
  }
}

function resolveOn(listings: Listing[], part: string): Agent[] {
  const target = ownName(part);
  const agents = listings.flatMap((listing) => {
    const matched = matchOn(listing, target);
    if (matched.length > 0 || !listing.unreachable) return matched;
    // A plain name can wait for the link. A glob would pass over the host in silence.
    if (target && !isGlob(part)) return [unseenAgent(listing, oneLine(target))];
    if (listing.agents.length > 0) return [];
    throw new Refusal(
      'unreachable',
      `${listing.host} is unreachable (${listing.unreachable}) and none of its agents is known, so "${oneLine(part)}" cannot be matched. Name them in full.`,
    );
  });
  if (agents.length > 0) return agents;
  throw new Refusal(
    'no-such-target',
    `No agent matches "${oneLine(part)}". \`readback ls\` lists them, and \`readback track\` the panes that may hide one.`,
  );
}
