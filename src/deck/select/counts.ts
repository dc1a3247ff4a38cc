import { isOpen } from '../../delivery/progress.ts';
import type { Receipt } from '../../delivery/receipt.ts';
import { agentsOf } from '../store/agent-refs.ts';
import type { DeckState } from '../store/state.ts';
import { isNew } from '../unread.ts';
import { restsAfterFailure } from './attention.ts';
import { memoise } from './memo.ts';

export interface Counts {
  agents: number;
  stuck: number;
  blocked: number;
  failed: number;
  busy: number;
  new: number;
  undelivered: number;
  alarms: number;
}

/** A message in flight is not counted, or every send would flash as a problem. */
export function isWaiting({ status }: Receipt): boolean {
  return isOpen(status) && status !== 'sending';
}

/** How many messages wait for each agent, by key. */
export const countMail: (receipts: Receipt[]) => Map<string, number> = memoise((receipts) => {
  const counts = new Map<string, number>();
  for (const { agent } of receipts.filter(isWaiting)) counts.set(agent, (counts.get(agent) ?? 0) + 1);
  return counts;
});

export function selectCounts(state: DeckState): Counts | null {
  if (!state.overview) return null;
  const agents = agentsOf(state);
  return {
    agents: agents.length,
    stuck: agents.filter((agent) => agent.stuck).length,
    blocked: agents.filter((agent) => agent.state === 'blocked').length,
    failed: agents.filter(restsAfterFailure).length,
    busy: agents.filter((agent) => agent.state === 'busy').length,
    new: agents.filter((agent) => isNew(state, agent)).length,
    undelivered: state.overview.receipts.filter(isWaiting).length,
    alarms: state.overview.alarms.length,
  };
}
