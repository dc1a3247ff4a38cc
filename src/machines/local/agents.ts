import { survey } from '../../courier/survey.ts';
import type { Agent } from '../../fleet/agent.ts';
import { paneOf } from '../../fleet/agent-process.ts';
import { checkName } from '../../fleet/names.ts';
import { agentsOrRefuse, resolveTarget } from '../../fleet/targets.ts';
import { lastTurnOf, recordedExchanges } from '../../fleet/turns/last-turn.ts';
import { type Failure, Refusal } from '../../system/errors.ts';
import { stripControls } from '../../system/text.ts';
import { namePane, type Pane } from '../../system/tmux/panes.ts';
import type { Answer, PastTurn } from '../../turns/turn.ts';
import type { Context } from '../context.ts';

// What can be asked about the agents of this machine. Each is a row of `OPERATIONS`.

/** One agent by a target, or any number by their keys. */
type Which = { target: string } | { keys: string[] };

export type NamedAgent = Pick<Agent, 'name' | 'pane' | 'kind'>;

/** A pane that holds no agent. */
export interface OtherPane extends Pick<Pane, 'id' | 'session' | 'window' | 'cwd'> {
  host: string | null;
  command: string;
}

export interface Listing {
  agents: Agent[];
  otherPanes: OtherPane[];
  /** Set where no tmux server is running here. */
  noServer: Failure | null;
}

export interface RecentTurn extends PastTurn {
  /** For a turn with no time: when it was the agent's latest. */
  readAt?: number;
}

export async function list({ server }: Context, { withTasks }: { withTasks: boolean }): Promise<Listing> {
  const seen = await survey(server.fleet, server.sender);
  const otherPanes = seen.otherPanes.map(({ id, session, window, cwd, facts }) => {
    return { id, host: null, session, window, cwd, command: facts.pane_current_command ?? '' };
  });
  const { agents } = withTasks ? await server.fleet.describe(seen) : seen;
  return { agents, otherPanes, noServer: seen.noServer };
}

/** Each agent with its screen as plain text. One that has exited has none, and one that has gone is left out. */
export async function peek(
  { server: { fleet, sender } }: Context,
  which: Which,
): Promise<{ agent: Agent; screen: string | null }[]> {
  const seen = await survey(fleet, sender);
  const agents = agentsOrRefuse(seen);
  const asked = 'keys' in which ? agents.filter(({ key }) => which.keys.includes(key)) : pick(agents, which);
  return asked.map((agent) => {
    const frame = seen.observations.get(agent.key)?.frame;
    if (!frame) return { agent, screen: null };
    fleet.markRead(agent.key, Date.now());
    return { agent, screen: stripControls(frame.ansi).replace(/ +$/gm, '').trimEnd() };
  });
}

/** The answer to an agent's latest prompt, as plain text. Null where it has given none to that one, or has exited. */
export async function lastReply(
  { ledger, server }: Context,
  { key }: { key: string },
): Promise<Answer | null> {
  const observation = await server.fleet.look({ key, pane: paneOf(key) });
  const turn = observation && lastTurnOf(observation, ledger.messages.lastTypedText(key)).turn;
  // The words so far of a reply that was cut are no answer.
  const answer = turn?.outcome === 'answered' ? turn.answer : undefined;
  if (observation) server.fleet.markRead(key, Date.now());
  const text = stripControls(answer?.text ?? '');
  return answer && text.trim() ? { text, source: answer.source } : null;
}

/** The turns at the end of an agent's transcript. With none at hand: the last one, `task`, if it was answered. */
export async function recentTurns(
  context: Context,
  { key, task }: { key: string; task: string },
): Promise<RecentTurn[]> {
  const { fleet } = context.server;
  const observation = await fleet.look({ key, pane: paneOf(key) });
  const recorded = observation ? recordedExchanges(observation) : [];
  const readAt = Date.now();
  if (recorded.length > 0) {
    fleet.markRead(key, readAt);
    return recorded;
  }
  const answer = await lastReply(context, { key });
  if (!answer) return [];
  return [{ id: 'latest', at: null, readAt, text: task, outcome: 'answered', detail: null, answer }];
}

export async function rename(
  { server: { tmux, fleet } }: Context,
  { name, ...which }: Which & { name: string },
): Promise<NamedAgent> {
  checkName(name);
  const agents = agentsOrRefuse(await fleet.listAgents());
  const [agent] = pick(agents, which);
  if (agent.state === 'exited')
    throw new Refusal('exited', `${agent.name} has exited. Name it once it runs again.`);
  const holder = agents.find((other) => other.name === name && other !== agent && other.state !== 'exited');
  if (holder)
    throw new Refusal('name-taken', `${holder.pane} is already called ${name}. Choose another name.`);
  await namePane(tmux, agent.pane, name);
  await fleet.listAgents();
  return { name, pane: agent.pane, kind: agent.kind };
}

/** Drops an exited agent from the list. */
export async function forget({ ledger, server }: Context, which: Which): Promise<NamedAgent> {
  const [{ key, name, pane, kind, state }] = pick(agentsOrRefuse(await server.fleet.listAgents()), which);
  if (state !== 'exited')
    throw new Refusal(
      'not-exited',
      `${name} is still running in ${pane}. Only an exited agent can be forgotten.`,
    );
  ledger.knownAgents.remove(key);
  ledger.started.remove({ socket: server.socket, name });
  return { name, pane, kind };
}

/** In the order of `agents`. It refuses unless all are still there. */
export function agentsWithKeys(agents: Agent[], keys: string[]): [Agent, ...Agent[]] {
  const [first, ...others] = agents.filter(({ key }) => keys.includes(key));
  if (first && others.length + 1 === new Set(keys).size) return [first, ...others];
  throw new Refusal('no-such-target', 'An agent that you chose is no longer there, so nothing was done.');
}

function pick(agents: Agent[], which: Which): [Agent, ...Agent[]] {
  return 'target' in which ? [resolveTarget(which.target, agents)] : agentsWithKeys(agents, which.keys);
}
