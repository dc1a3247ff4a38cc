import type { Agent } from '../fleet/agent.ts';

/** By key: the agents in the middle of a turn, and those whose last turn ended unseen. */
export type Turns = ReadonlyMap<string, 'running' | 'finished'>;

/** By key: the `lastTurnAt` of a turn that the operator has seen, while the agent is still listed as unread. */
export type Seen = Readonly<Record<string, number>>;

function isAtPrompt({ state }: Agent): boolean {
  return state === 'idle' || state === 'draft';
}

/**
 * For agents on a host whose readback is too old to report `unread`. A turn outlasts a dialog, a scroll or an
 * unreadable screen. It ends when the agent is back at its prompt.
 */
export function followTurns(before: Turns, agents: Agent[], selectedKey: string | undefined): Turns {
  const after = new Map<string, 'running' | 'finished'>();
  for (const agent of agents) {
    const { key, state, unread } = agent;
    if (unread !== undefined) continue;
    const known = before.get(key);
    const turn = state === 'busy' ? 'running' : known && isAtPrompt(agent) ? 'finished' : known;
    if (turn === 'running' || (turn && key !== selectedKey)) after.set(key, turn);
  }
  return after;
}

/** It has ended a turn since it was last selected. */
export function isNew({ turns, seen }: { turns: Turns; seen: Seen }, agent: Agent): boolean {
  const { key, unread, lastTurnAt } = agent;
  if (unread === undefined) return turns.get(key) === 'finished';
  return unread && isAtPrompt(agent) && seen[key] !== (lastTurnAt ?? 0);
}

/** `seen` with this agent's turn, and without the agents that are no longer unread. */
export function withSeen(seen: Seen, agent: Agent, agents: Agent[]): Seen {
  const kept = Object.entries(seen).filter(([key]) => agents.some((each) => each.key === key && each.unread));
  return { ...Object.fromEntries(kept), [agent.key]: agent.lastTurnAt ?? 0 };
}
