import type { Receipt } from '../../delivery/receipt.ts';
import type { Agent } from '../../fleet/agent.ts';
import { isStranded, receiptsOf } from '../mail/slice.ts';
import { memoise } from '../shared/slice.ts';
import type { AgentsState } from './slice.ts';

/** Why an agent wants the operator, the most pressing first. */
const NEEDS = ['blocked', 'failed', 'stuck', 'scrolled', 'mail', 'new', 'nothing'] as const;
type Need = (typeof NEEDS)[number];

/** Mail that waits its turn is left out: the agent will get to it unaided. */
const keysWithStalledMail = memoise(
  (receipts: Receipt[]) => new Set(receipts.filter(isStranded).map(({ agent }) => agent)),
);

export function isAtLimit({ blockedBy }: Agent): boolean {
  return blockedBy === 'usage-limit';
}

/** At a dialog or a menu, whether or not it can be parsed. */
export function waitsForAnswer(agent: Agent): boolean {
  return agent.state === 'blocked' && !isAtLimit(agent) && agent.blockedBy !== 'compacting';
}

/** It has ended a turn since it was last selected. */
export function isNew({ seen }: AgentsState, agent: Agent): boolean {
  const { key, state, unread, lastTurnAt } = agent;
  const isAtRest = (state === 'idle' || state === 'draft') && !goesOnByItself(agent);
  return unread === true && isAtRest && seen[key] !== (lastTurnAt ?? 0);
}

export function needOf(state: AgentsState, agent: Agent): Need {
  const hasMail = keysWithStalledMail(receiptsOf(state)).has(agent.key);
  if (goesOnByItself(agent)) return 'nothing';
  if (wentDown(agent)) return 'failed';
  if (agent.state === 'exited') return hasMail ? 'mail' : 'nothing';
  // No answer lifts a usage limit, so it comes after the dialogs.
  if (agent.state === 'blocked') return isAtLimit(agent) ? 'failed' : 'blocked';
  if (restsAfterFailure(agent) || agent.stall) return 'failed';
  if (agent.stuck) return 'stuck';
  if (agent.state === 'scrolled') return 'scrolled';
  if (hasMail) return 'mail';
  return isNew(state, agent) ? 'new' : 'nothing';
}

/** A draft that is left in its box would keep the follow-up out. */
export function goesOnByItself({ waitsFor, stuck, state }: Agent): boolean {
  return waitsFor === 'usage-limit' || (waitsFor === 'recovery' && !stuck && state !== 'scrolled');
}

/** A started agent that is gone, though nobody quit it. */
export function wentDown({ ended }: Agent): boolean {
  return Boolean(ended) && ended !== 'quit';
}

export function restsAfterFailure({ state, lastTurn }: Agent): boolean {
  return state === 'idle' && lastTurn === 'failed';
}

export function isProblem(need: Need): boolean {
  return need !== 'new' && need !== 'nothing';
}

export function waitingSince({ state, stuck, draftSince, since }: Agent): number {
  return stuck && state !== 'blocked' ? (draftSince ?? since) : since;
}

/** The most pressing need first, and within it the longest wait. Agents that need nothing keep their order. */
export function byAttention(state: AgentsState, agents: Agent[]): Agent[] {
  const needs = agents.map((agent) => needOf(state, agent));
  return NEEDS.flatMap((need) => {
    const group = agents.filter((_, index) => needs[index] === need);
    return need === 'nothing' ? group : group.sort((a, b) => waitingSince(a) - waitingSince(b));
  });
}

/**
 * The most pressing agent that this round has not yet shown, and the round with it added. An agent whose need
 * has changed since, as by a new dialog, counts as not shown.
 */
export function nextInRound(state: AgentsState, agents: Agent[]): { agent: Agent; round: string[] } | null {
  const entryOf = (agent: Agent): string => `${agent.key} ${needOf(state, agent)} ${agent.dialog?.id}`;
  const isSelected = ({ key }: Agent): boolean => key === state.selected?.key;
  const queue = byAttention(state, agents).filter((agent) => needOf(state, agent) !== 'nothing');
  const left = queue.filter((agent) => !state.round.includes(entryOf(agent)));
  const [round, candidates] = left.every(isSelected) ? [[], queue] : [state.round, left];
  const index = candidates.findIndex((agent) => !isSelected(agent));
  const agent = candidates[index];
  return agent ? { agent, round: [...round, ...candidates.slice(0, index + 1).map(entryOf)] } : null;
}
