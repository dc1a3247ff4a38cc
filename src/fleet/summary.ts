import { plural } from '../system/text.ts';
import type { Agent } from './agent.ts';

export interface Summary {
  agents: number;
  stuck: number;
  blocked: number;
  undelivered: number;
  alarms: number;
}

export function summarise(agents: Agent[], undelivered: number, alarms: number): Summary {
  return {
    agents: agents.length,
    stuck: agents.filter(({ stuck }) => stuck).length,
    blocked: agents.filter(({ state }) => state === 'blocked').length,
    undelivered,
    alarms,
  };
}

/** Short enough for tmux's status bar, and with nothing in it that a pane or a sender chose. */
export function summaryLine({ agents, alarms, ...problems }: Summary): string {
  const counts = Object.entries(problems).flatMap(([word, count]) => (count > 0 ? `${count} ${word}` : []));
  return [plural(agents, 'agent'), ...counts, ...(alarms > 0 ? [plural(alarms, 'alarm')] : [])].join(' · ');
}
