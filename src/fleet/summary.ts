import type { Agent } from './agent.ts';

export interface Summary {
  agents: number;
  stuck: number;
  blocked: number;
  undelivered: number;
}

export function summarise(agents: Agent[], undelivered: number): Summary {
  return {
    agents: agents.length,
    stuck: agents.filter(({ stuck }) => stuck).length,
    blocked: agents.filter(({ state }) => state === 'blocked').length,
    undelivered,
  };
}

/** Short enough for tmux's status bar, and with nothing in it that a pane or a sender chose. */
export function summaryLine({ agents, ...problems }: Summary): string {
  const counts = Object.entries(problems).flatMap(([word, count]) => (count > 0 ? `${count} ${word}` : []));
  return [`${agents} ${agents === 1 ? 'agent' : 'agents'}`, ...counts].join(' · ');
}
