import { hostOf, ownName } from '../delivery/address.ts';
import type { Agent } from '../fleet/agent.ts';
import { listWithNewcomers } from '../fleet/new-panes.ts';
import {
  agentsOrRefuse,
  expandGroups,
  globMatcher,
  isGlob,
  isNameAmong,
  NoSuchTarget,
  noKnownAgent,
  resolveTargets,
} from '../fleet/targets.ts';
import type { Addressees } from '../ledger/log.ts';
import type { Config } from '../system/config/schema.ts';
import { ignoreFailure, isFailure, Refusal } from '../system/errors.ts';
import { oneLine } from '../system/text.ts';
import { listPanes } from '../system/tmux/panes.ts';
import { type Caller, callerAmong } from './caller.ts';
import { type Context, localAgents, type Server } from './context.ts';
import { agentsWithKeys } from './local/agents.ts';
import { type Machine, machineAt } from './machine.ts';
import { Mismatch, troubleOf } from './protocol.ts';
import { hostNames } from './remote/call.ts';
import { type HostListing, listHost, matchOn, unseenAgent } from './remote/listing.ts';

interface Resolved {
  agents: Agent[];
  caller?: Caller | undefined;
}

/** The agents that a target names, here and on hosts, and the agent that is asking. */
export async function resolveAgents(context: Context, target: string): Promise<Resolved> {
  const written = await withoutGroups(context, target);
  return resolveWritten(context, written).catch((error) => {
    if (written === target || !(error instanceof Refusal)) throw error;
    const detail = `In ${oneLine(target)}: ${error.message}`;
    throw error instanceof NoSuchTarget
      ? new NoSuchTarget(error.target, detail)
      : new Refusal(error.code, detail);
  });
}

/** The agents that were chosen from a list. It refuses unless all are still there. */
export async function agentsByKey(context: Context, keys: string[]): Promise<Agent[]> {
  const lists = [...new Set(keys.map(hostOf))].map(async (host) =>
    host ? (await listToActOn(context, host)).agents : localAgents(context.server.fleet),
  );
  return agentsWithKeys((await Promise.all(lists)).flat(), keys);
}

/** For an operation on one agent: its machine, and the target with a group of one written out. */
export async function locate(context: Context, given: string): Promise<{ machine: Machine; target: string }> {
  const [target = given, ...others] = await partsOf(context, given);
  if (others.length === 0) return { machine: await machineNamed(context, target), target };
  throw new Refusal(
    'ambiguous-target',
    `This takes one agent. Name one of: ${[target, ...others].join(', ')}.`,
  );
}

/** The one machine that a target names. */
export async function machineNamed(context: Context, target: string): Promise<Machine> {
  const { config, server } = context;
  const named = mayNameHost(config, target)
    ? hostsNamed(config, target, await localAgents(server.fleet))
    : [];
  const [host = null, ...others] = named;
  if (others.length === 0) return machineAt(context, host);
  throw new Refusal(
    'ambiguous-target',
    `This takes one agent. Name its host, as in ${host}:${ownName(target)}.`,
  );
}

/** Mail outlives its recipient, so names are matched as they were recorded, and then as targets are today. */
export async function addresseesOf(context: Context, given: string): Promise<Addressees> {
  const { config, ledger, server } = context;
  const wasName = given.startsWith('@') && ledger.messages.recipients().includes(given);
  const target = wasName ? given : await withoutGroups(context, given);
  const patterns = [target, ...target.split(',')].map((part) => globMatcher(part.trim()));
  const isNamed = (recipient: string): boolean => patterns.some((matches) => matches(recipient));
  try {
    const agents = agentsOrRefuse(await server.fleet.listAgents());
    const namesHost = target.split(',').some((part) => hostsNamed(config, part.trim(), agents).length > 0);
    return { isNamed, keys: namesHost ? [] : resolveTargets(target, agents).map(({ key }) => key) };
  } catch (error) {
    // A misspelt name must not pass for one that has no mail.
    const mayHaveMail = mayNameHost(config, target) || ledger.messages.recipients().some(isNamed);
    if (!isFailure(error) || !mayHaveMail) throw error;
    return { isNamed, keys: [] };
  }
}

/** The target with its groups written out. A group of one is still a list, and so leaves out the sender. */
export async function withoutGroups(context: Context, target: string): Promise<string> {
  const parts = await partsOf(context, target);
  if (parts.length > 1) return parts.join(',');
  return parts[0] === target ? target : `${parts[0]},`;
}

/** Throws the error again, or a better one where its target names a pane that holds no known agent. */
export async function explainMissing({ tmux }: Server, error: unknown): Promise<never> {
  if (!(error instanceof NoSuchTarget)) throw error;
  throw noKnownAgent(error.target, (await listPanes(tmux).catch(ignoreFailure)) ?? []) ?? error;
}

async function partsOf({ config, server }: Context, target: string): Promise<string[]> {
  if (!/(^|,)\s*@/.test(target)) return [target];
  const local = await localAgents(server.fleet);
  return expandGroups(target, config.groups, (part) => isNameAmong(part, local));
}

async function resolveWritten(context: Context, target: string): Promise<Resolved> {
  const { config, server } = context;
  const local = mayNameHost(config, target)
    ? await localAgents(server.fleet)
    : agentsOrRefuse(await listWithNewcomers(server.fleet, target));
  const caller = await callerAmong(context, local);
  const self = caller?.agent?.key;
  const parts = (isNameAmong(target, local) ? [] : target.split(','))
    .map((part) => part.trim())
    .filter(Boolean)
    .map((part) => ({ part, hosts: hostsNamed(config, part, local) }));
  const named = new Set(parts.flatMap(({ hosts }) => hosts));
  if (named.size === 0) return { agents: resolveTargets(target, local, self), caller };

  const listings = await Promise.all([...named].map((host) => listToActOn(context, host)));
  const found = parts.flatMap(({ part, hosts }) => {
    const there = listings.filter(({ host }) => hosts.includes(host));
    return hosts.length > 0 ? resolveOn(there, part) : resolveTargets(part, local);
  });
  const agents = [...new Map(found.map((agent) => [agent.key, agent])).values()];
  return { agents: agents.filter(({ key }) => key !== self), caller };
}

/** New mail can wait for a host that is down. For one that needs an upgrade, it is refused. */
async function listToActOn(context: Context, host: string): Promise<HostListing> {
  const listing = await listHost(context, host);
  if (listing.failure instanceof Mismatch) throw listing.failure;
  return listing;
}

function mayNameHost({ hosts }: Config, target: string): boolean {
  return hosts !== undefined && target.includes(':');
}

/** The hosts that one part of a target names. A local agent that is called exactly so comes first. */
function hostsNamed(config: Config, part: string, local: Agent[]): string[] {
  if (!part.includes(':') || isNameAmong(part, local)) return [];
  return hostNames(config).filter(globMatcher(part.slice(0, part.indexOf(':'))));
}

function resolveOn(listings: HostListing[], part: string): Agent[] {
  const target = ownName(part);
  const agents = listings.flatMap((listing) => {
    const { host, failure } = listing;
    const matched = matchOn(listing, target);
    if (matched.length > 0 || !failure) return matched;
    // A plain name can wait for the link. A glob would pass over the host in silence.
    if (target && !isGlob(part)) return [unseenAgent(listing, oneLine(target))];
    if (listing.agents.length > 0) return [];
    throw new Refusal(
      'unreachable',
      `${host} is unreachable (${troubleOf(failure)}) and none of its agents is known, so "${oneLine(part)}" cannot be matched. Name them in full.`,
    );
  });
  if (agents.length > 0) return agents;
  throw new Refusal(
    'no-such-target',
    `No agent matches "${oneLine(part)}". \`readback ls\` lists them, and \`readback track\` the panes that may hide one.`,
  );
}
