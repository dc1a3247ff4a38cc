import { Failure } from '../errors.ts';
import type { Agent } from '../fleet/agent.ts';
import { agentsOrRefuse } from '../fleet/fleet.ts';
import { globMatcher, resolveTargets } from '../fleet/targets.ts';
import { mayNameHost } from '../hosts/address.ts';
import type { Message } from '../ledger/message.ts';
import type { Addressees } from '../ledger/messages.ts';
import { callerAmong } from './caller.ts';
import type { Core } from './core.ts';
import { recipientOf } from './courier/duties.ts';
import { refresh } from './refresh.ts';

export type Known = Pick<Agent, 'key' | 'name' | 'kind' | 'cwd' | 'state' | 'pane' | 'pid'>;

/** The undelivered messages, oldest first: those to `target`, or an agent's own when an agent asks, or all. */
export async function inbox(core: Core, target?: string): Promise<Message[]> {
  const { messages } = core.ledger;
  // The mail of one local agent must not wait on a host.
  const isLocal = target !== undefined && !/[:*?]/.test(target);
  await refresh(
    core,
    messages.open().filter(({ options }) => !(isLocal && options.remote)),
  );
  if (target !== undefined) {
    const { isNamed, keys } = await addresseesOf(core, target);
    return messages.open().filter(({ recipient, agent }) => isNamed(recipient) || keys.includes(agent));
  }
  if (messages.open().length === 0) return [];
  const { agents, areLive } = await agentsKnown(core);
  // A sandbox can hide the agent's process as well as tmux. The pane is then enough to choose a list by.
  const pane = areLive ? undefined : process.env.TMUX_PANE;
  const caller =
    callerAmong(agents) ?? agents.find((agent) => agent.pane === pane && agent.state !== 'exited');
  return caller
    ? core.openMail().filter((message) => recipientOf(message, agents) === caller)
    : messages.open();
}

/** Counts each agent's undelivered messages, those to an earlier agent of its name among them. */
export function mailCounter(core: Core): (agent: Agent) => number {
  const open = core.mailInCare();
  return ({ key, name }) => open.filter(({ agent, recipient }) => agent === key || recipient === name).length;
}

/** The agents of this server: as they are or, where a sandbox hides tmux, as they were last seen. */
export async function agentsKnown(core: Core): Promise<{ agents: Known[]; areLive: boolean }> {
  const remembered = core.ledger.roster.on(core.tmux.socket);
  try {
    const { agents, noServer } = await core.fleet.roll();
    const areLive = noServer === null && agents.some(({ state }) => state !== 'exited');
    return { agents: areLive ? agents : remembered, areLive };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { agents: remembered, areLive: false };
  }
}

/** Mail outlives its recipient, so names are matched as they were recorded, and then as targets are today. */
export async function addresseesOf(core: Core, target: string): Promise<Addressees> {
  const { messages } = core.ledger;
  const patterns = [target, ...target.split(',')].map((part) => globMatcher(part.trim()));
  const isNamed = (recipient: string): boolean => patterns.some((matches) => matches(recipient));
  try {
    const agents = agentsOrRefuse(await core.fleet.roll());
    return { isNamed, keys: resolveTargets(target, agents).map(({ key }) => key) };
  } catch (error) {
    // A misspelt name must not pass for one that has no mail.
    if (!mayNameHost(core.config, target) && !messages.recipients().some(isNamed)) throw error;
    return { isNamed, keys: [] };
  }
}
