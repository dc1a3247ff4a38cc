import type { Agent } from '../../fleet/agent.ts';
import type { Choice, DeckState } from './state.ts';

export function choose({ key, name }: Agent): Choice {
  return { key, name };
}

/** Every agent, whatever the list shows. */
export function agentsOf({ overview }: DeckState): Agent[] {
  return overview?.agents ?? [];
}

export function findAgent(state: DeckState, choice: Choice | null): Agent | undefined {
  return state.overview?.agents.find(({ key }) => key === choice?.key);
}

/** Who the composer writes to, or would if it were opened now. */
export function addressees({ focus, recipients, marked, selected }: DeckState): Choice[] {
  if (focus === 'composer') return recipients;
  return marked.length > 0 || !selected ? marked : [selected];
}
