import type { Agent } from '../../fleet/agent.ts';
import { stateStyle } from '../../fleet/state-style.ts';
import { agentsOf } from '../store/agent-refs.ts';
import type { DeckState } from '../store/state.ts';
import { byAttention } from './attention.ts';
import { memoise } from './memo.ts';

export const orderedAgents: (state: DeckState) => Agent[] = memoise((state) =>
  state.order === 'attention' ? byAttention(state, agentsOf(state)) : agentsOf(state),
);

/** Every word of the filter is somewhere in the agent's name, kind or state. */
export function matches(agent: Agent, filter: string): boolean {
  if (filter === '') return true;
  const text = `${agent.name} ${agent.kind} ${stateStyle(agent).word}`.toLowerCase();
  return filter
    .toLowerCase()
    .split(' ')
    .every((word) => text.includes(word));
}

export function matchingAgents(state: DeckState): Agent[] {
  return orderedAgents(state).filter((agent) => matches(agent, state.filter));
}

/** The list. A filter never hides the selected or a marked agent, since a message could go to it. */
export const listedAgents: (state: DeckState) => Agent[] = memoise((state) => {
  const chosen = new Set([state.selected, ...state.marked].map((ref) => ref?.key));
  return orderedAgents(state).filter((agent) => chosen.has(agent.key) || matches(agent, state.filter));
});
