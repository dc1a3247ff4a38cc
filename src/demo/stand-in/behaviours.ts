export const KINDS = ['claude', 'cursor', 'grok', 'codex'] as const;
export type Kind = (typeof KINDS)[number];

/** Where one agent behaves unlike another. Written from the agents, not from readback's profiles of them. */
interface Behaviour {
  /** The name that the real program runs under. */
  program: string;
  /** What the box shows in place of its nth long paste; null for a paste that it shows whole. */
  fold(paste: { chars: number; lines: number; nth: number }): string | null;
  /** Tab queues a message, and Enter cuts the running turn. */
  queuesOnTab?: boolean;
  /** Enter on an empty box cuts the turn for the oldest queued message. */
  secondEnterCuts?: boolean;
}

export const BEHAVIOURS: Record<Kind, Behaviour> = {
  claude: {
    program: 'claude',
    fold: ({ chars, lines, nth }) => {
      if (chars <= 800 && lines <= 3) return null;
      return lines === 1 ? `[Pasted text #${nth}]` : `[Pasted text #${nth} +${lines - 1} lines]`;
    },
  },
  cursor: {
    program: 'cursor-agent',
    fold: ({ chars, lines, nth }) => (chars > 800 ? `[Pasted text #${nth} +${lines} lines]` : null),
    secondEnterCuts: true,
  },
  grok: {
    program: 'grok',
    fold: ({ chars, lines }) => {
      if (chars > 10_000) return `[Pasted: ${Math.floor(chars / 1000)} KB]`;
      return lines > 3 ? `[Pasted: ${lines} lines]` : null;
    },
    secondEnterCuts: true,
  },
  codex: {
    program: 'codex',
    fold: ({ chars }) => (chars > 1000 ? `[Pasted Content ${chars} chars]` : null),
    queuesOnTab: true,
  },
};
