import type { Agent } from '../fleet/agent.ts';

/** By key: the agents in the middle of a turn, and those whose last turn ended unseen. */
export type Turns = ReadonlyMap<string, 'running' | 'finished'>;

/** A turn outlasts a dialog, a scroll or an unreadable screen. It ends when the agent is back at its prompt. */
export function followTurns(before: Turns, agents: Agent[], selectedKey: string | undefined): Turns {
  const after = new Map<string, 'running' | 'finished'>();
  for (const { key, state } of agents) {
    const known = before.get(key);
    const atPrompt = state === 'idle' || state === 'draft';
    const turn = state === 'busy' ? 'running' : known && atPrompt ? 'finished' : known;
    if (turn === 'running' || (turn && key !== selectedKey)) after.set(key, turn);
  }
  return after;
}
