import { courierMail } from '../courier/mail.ts';
import { type Agent, type Summary, summarise } from '../fleet/agent.ts';
import { callerAmong } from '../machines/caller.ts';
import { type Context, localAgents } from '../machines/context.ts';
import type { Listing, NamedAgent } from '../machines/local/agents.ts';
import { byMachine, machineAt, machineOf } from '../machines/machine.ts';
import { listHosts, savedAgents } from '../machines/remote/listing.ts';
import { locate, resolveAgents, withoutGroups } from '../machines/targets.ts';
import { type Failure, isFailure, keepFailure, Refusal } from '../system/errors.ts';

/** `undelivered` also counts the mail to an earlier agent of its name. */
export type ListedAgent = Agent & { undelivered: number };

interface AgentList extends Listing {
  agents: ListedAgent[];
}

/** An agent and its screen, as plain text. */
export interface Peeked {
  agent: Agent;
  screen: string;
}

/** Every agent, here and on the hosts. `onLocal` gets the local ones first, without waiting for any host. */
export async function list(
  context: Context,
  onLocal?: (local: AgentList) => void,
  { withTasks = true } = {},
): Promise<AgentList> {
  const withMail = (agents: Agent[]): ListedAgent[] => {
    const open = courierMail(context.ledger.messages, context.server.socket);
    const count = ({ key, name }: Agent): number =>
      open.filter(({ agent, recipient }) => agent === key || recipient === name).length;
    return agents.map((agent) => ({ ...agent, undelivered: count(agent) }));
  };
  const asking = listHosts(context);
  const listed = await machineAt(context, null).list({ withTasks });
  const here = { ...listed, agents: withMail(listed.agents) };
  onLocal?.(here);
  const there = await asking;
  return {
    agents: [...here.agents, ...withMail(there.agents)],
    otherPanes: [...here.otherPanes, ...there.otherPanes],
    noServer: here.noServer,
  };
}

/** The counts for a status bar. `unreachable` counts hosts, and is there only if the config has any. */
export async function summary(context: Context): Promise<Summary & { unreachable?: number }> {
  const { config, ledger, server } = context;
  const { agents } = await list(context, undefined, { withTasks: false });
  // A status bar asks all night, so an alarm is raised even where no courier runs.
  await server.alarms.raiseDue();
  const counts = summarise(
    agents.filter(({ kind }) => kind !== 'host'),
    ledger.messages.open().filter(({ progress }) => progress.status !== 'sending').length,
    ledger.alarms.unacknowledged().length,
  );
  const down = new Set(agents.flatMap(({ host, unreachable }) => (unreachable ? host : [])));
  return config.hosts ? { ...counts, unreachable: down.size } : counts;
}

export async function peek(context: Context, given: string): Promise<Peeked> {
  const { machine, target } = await locate(context, given);
  const [seen] = await machine.peek({ target });
  const peeked = withScreen(target, seen);
  if (isFailure(peeked)) throw peeked;
  return peeked;
}

/** The same for each agent of a list or a glob. One that has no screen to show does not stop the others. */
export async function peekAll(context: Context, target: string): Promise<(Peeked | Failure)[]> {
  if (!/[,*?]/.test(await withoutGroups(context, target))) return [await peek(context, target)];
  const { agents } = await resolveAgents(context, target);
  const results = new Map<string, Peeked | Failure>();
  const looks = byMachine(context, agents, ({ key }) => key).map(async ([machine, some]) => {
    const seen = await machine.peek({ keys: some.map(({ key }) => key) }).catch(keepFailure);
    for (const { key, name } of some) {
      const own = isFailure(seen) ? seen : seen.find(({ agent }) => agent.key === key);
      results.set(key, isFailure(own) ? own : withScreen(name, own));
    }
  });
  await Promise.all(looks);
  return agents.flatMap(({ key }) => results.get(key) ?? []);
}

/** Names the agent that a target or a key stands for. */
export async function rename(
  context: Context,
  agent: string | Pick<Agent, 'key'>,
  name: string,
): Promise<NamedAgent> {
  if (typeof agent !== 'string') return machineOf(context, agent.key).rename({ keys: [agent.key], name });
  const { machine, target } = await locate(context, agent);
  return machine.rename({ target, name });
}

/** Drops an exited agent from the list. */
export async function forget(context: Context, given: string): Promise<NamedAgent> {
  const { machine, target } = await locate(context, given);
  return machine.forget({ target });
}

/** The name of the listed agent that is asking. Null for anyone else, and for one that cannot be told apart. */
export async function callerName(context: Context, agents: Agent[]): Promise<string | null> {
  const local = agents.filter(({ host }) => !host);
  return (await callerAmong(context, local))?.agent?.name ?? null;
}

/** Agents and groups, for completion. It reads no screen and asks no host: their agents are as last listed. */
export async function knownTargets(context: Context): Promise<{ value: string; about: string }[]> {
  const agents = [...(await localAgents(context.server.fleet)), ...(await savedAgents(context))];
  const groups = Object.entries(context.config.groups ?? {});
  return [
    ...agents.map(({ name, kind }) => ({ value: name, about: kind })),
    ...groups.map(([name, members]) => ({ value: `@${name}`, about: members.join(', ') })),
  ];
}

function withScreen(
  target: string,
  seen: { agent: Agent; screen: string | null } | undefined,
): Peeked | Failure {
  if (seen && seen.screen !== null) return { agent: seen.agent, screen: seen.screen };
  return new Refusal('exited', `${seen?.agent.name ?? target} has exited, so it has no screen to show.`);
}
