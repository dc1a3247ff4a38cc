import { hostOf } from '../../delivery/address.ts';
import type { Agent } from '../../fleet/agent.ts';
import { noKnownAgent } from '../../fleet/pane-targets.ts';
import { agentsOrRefuse, globMatcher, NoSuchTarget, resolveTargets } from '../../fleet/targets.ts';
import type { Addressees } from '../../ledger/messages.ts';
import { oneLine } from '../../system/ansi/plain.ts';
import { ignoreFailure, Refusal } from '../../system/errors.ts';
import { listPanes } from '../../system/tmux/panes.ts';
import { localAgents } from './agents.ts';
import { type Caller, callerAmong } from './caller.ts';
import type { Context, Server } from './context.ts';
import { withoutGroups } from './groups.ts';
import { loadHosts, mayNameHost } from './hosts.ts';

interface Resolved {
  agents: Agent[];
  caller?: Caller | undefined;
}

/** The agents that a target names, here and on hosts, and the agent that is asking. */
export async function resolve(context: Context, target: string): Promise<Resolved> {
  const written = await withoutGroups(context, target);
  return resolveWritten(context, written).catch((error) => {
    if (written === target || !(error instanceof Refusal)) throw error;
    const detail = `In ${oneLine(target)}: ${error.message}`;
    throw error instanceof NoSuchTarget
      ? new NoSuchTarget(error.target, detail)
      : new Refusal(error.code, detail);
  });
}

async function resolveWritten(context: Context, target: string): Promise<Resolved> {
  const { config, ledger, server } = context;
  if (mayNameHost(config, target)) {
    const [local, hosts] = await Promise.all([localAgents(server.fleet), loadHosts()]);
    const caller = await callerAmong(context, local);
    return {
      agents: await hosts.resolveAcross(config, ledger.home, target, local, caller?.agent?.key),
      caller,
    };
  }
  const local = agentsOrRefuse(await server.fleet.listAgents());
  const caller = await callerAmong(context, local);
  return { agents: resolveTargets(target, local, caller?.agent?.key), caller };
}

/** Throws the error again, or a better one where its target names a pane that holds no known agent. */
export async function explainMissing({ tmux }: Server, error: unknown): Promise<never> {
  if (!(error instanceof NoSuchTarget)) throw error;
  throw noKnownAgent(error.target, (await listPanes(tmux).catch(ignoreFailure)) ?? []) ?? error;
}

/** The agents that were chosen from a list. It refuses unless all are still there. */
export async function agentsByKey(
  { config, ledger, server }: Context,
  keys: string[],
): Promise<[Agent, ...Agent[]]> {
  const [here, there] = await Promise.all([
    keys.every(hostOf) ? [] : localAgents(server.fleet),
    keys.some(hostOf) ? loadHosts().then((hosts) => hosts.agentsByKey(config, ledger.home, keys)) : [],
  ]);
  const [first, ...others] = [...here.filter(({ key }) => keys.includes(key)), ...there];
  if (first && others.length + 1 === new Set(keys).size) return [first, ...others];
  throw new Refusal('no-such-target', 'An agent that you chose is no longer there, so nothing was done.');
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
    const hosts = mayNameHost(config, target) ? await loadHosts() : undefined;
    if (target.split(',').some((part) => hosts?.hostsNamed(config, part.trim(), agents).length))
      return { isNamed, keys: [] };
    return { isNamed, keys: resolveTargets(target, agents).map(({ key }) => key) };
  } catch (error) {
    // A misspelt name must not pass for one that has no mail.
    if (!mayNameHost(config, target) && !ledger.messages.recipients().some(isNamed)) throw error;
    return { isNamed, keys: [] };
  }
}
