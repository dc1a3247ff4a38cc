import type { Agent } from '../../fleet/agent.ts';
import type { DeckState } from '../store/state.ts';
import { memoise } from './memo.ts';

/** Why an agent wants the operator, the most pressing first. */
const NEEDS = ['blocked', 'stuck', 'failed', 'scrolled', 'mail', 'finished', 'nothing'] as const;
export type Need = (typeof NEEDS)[number];

/** A pending message is left out: the agent will get to it unaided. */
const keysWithStalledMail = memoise(
  ({ receipts }: NonNullable<DeckState['overview']>) =>
    new Set(
      receipts
        .filter(({ status }) => status === 'inbox' || status === 'unconfirmed')
        .map(({ agent }) => agent),
    ),
);

export function needOf({ overview, turns }: DeckState, agent: Agent): Need {
  const hasMail = overview !== null && keysWithStalledMail(overview).has(agent.key);
  if (agent.state === 'exited') return hasMail ? 'mail' : 'nothing';
  if (agent.state === 'blocked') return 'blocked';
  if (agent.stuck) return 'stuck';
  if (restsAfterFailure(agent)) return 'failed';
  if (agent.state === 'scrolled') return 'scrolled';
  if (hasMail) return 'mail';
  return turns.get(agent.key) === 'finished' ? 'finished' : 'nothing';
}

export function restsAfterFailure({ state, lastTurn }: Agent): boolean {
  return state === 'idle' && lastTurn === 'failed';
}

export function isProblem(need: Need): boolean {
  return need !== 'finished' && need !== 'nothing';
}

export function waitingSince({ state, stuck, draftSince, since }: Agent): number {
  return stuck && state !== 'blocked' ? (draftSince ?? since) : since;
}

/** The most pressing need first, and within it the longest wait. Agents that need nothing keep their order. */
export function byAttention(state: DeckState, agents: Agent[]): Agent[] {
  return NEEDS.flatMap((need) => {
    const group = agents.filter((agent) => needOf(state, agent) === need);
    return need === 'nothing' ? group : group.sort((a, b) => waitingSince(a) - waitingSince(b));
  });
}
