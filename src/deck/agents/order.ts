import type { Agent } from '../../fleet/agent.ts';
import { compareNames } from '../../system/text.ts';
import { memoise } from '../shared/slice.ts';
import { byAttention } from './attention.ts';
import { styleOf } from './row.ts';
import { type AgentsState, agentsOf } from './slice.ts';

/** A repository's name, or nothing for the agents outside any. */
export function groupOf({ repository }: Agent): string {
  return repository ?? '';
}

const spansGroups = memoise((agents: Agent[]) => new Set(agents.map(groupOf)).size > 1);

export function isGrouped(state: AgentsState): boolean {
  return state.grouped && spansGroups(agentsOf(state));
}

/** By attention, the group with the most pressing agent leads. Otherwise they go by name, the nameless last. */
function inGroups(agents: Agent[], order: AgentsState['order']): Agent[] {
  const groups = [...new Set(agents.map(groupOf))];
  if (order === 'name') groups.sort((a, b) => Number(!a) - Number(!b) || compareNames(a, b));
  return groups.flatMap((group) => agents.filter((agent) => groupOf(agent) === group));
}

export const orderedAgents: (state: AgentsState) => Agent[] = memoise((state) => {
  const agents = state.order === 'attention' ? byAttention(state, agentsOf(state)) : agentsOf(state);
  return isGrouped(state) ? inGroups(agents, state.order) : agents;
});

const searchedText = memoise((agent: Agent): string => {
  const { name, kind, state, cwd, repository, branch, task } = agent;
  return [name, kind, state, styleOf(agent).word, cwd, repository, branch, task].join(' ').toLowerCase();
});

/** Every word of the filter is somewhere in the agent's name, kind, state, folder, branch or task. */
export function matches(agent: Agent, filter: string): boolean {
  if (filter === '') return true;
  return filter
    .toLowerCase()
    .split(' ')
    .every((word) => searchedText(agent).includes(word));
}

export function matchingAgents(state: AgentsState): Agent[] {
  return orderedAgents(state).filter((agent) => matches(agent, state.filter));
}

/** The list. A filter never hides the selected or a marked agent, since a message could go to it. */
export const listedAgents: (state: AgentsState) => Agent[] = memoise((state) => {
  const chosen = new Set([state.selected, ...state.marked].map((ref) => ref?.key));
  return orderedAgents(state).filter((agent) => chosen.has(agent.key) || matches(agent, state.filter));
});
