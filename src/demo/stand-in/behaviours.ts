export const KINDS = ['claude', 'cursor', 'grok', 'codex'] as const;
export type Kind = (typeof KINDS)[number];
export type Effect = 'allow' | 'always' | 'deny';

/** Where one agent behaves unlike another. Written from the agents, not from readback's profiles of them. */
interface Behaviour {
  /** The name that the real program runs under. */
  program: string;
  /** What the box shows in place of its nth long paste; null for a paste that it shows whole. */
  fold(paste: { chars: number; lines: number; nth: number }): string | null;
  /** The options of its permission dialog. The first is highlighted when it opens. */
  options: { label: string; effect: Effect }[];
  /** Tab queues a message, and Enter cuts the running turn. */
  queuesOnTab?: boolean;
  /** Enter on an empty box cuts the turn for the oldest queued message. */
  secondEnterCuts?: boolean;
  /** The box stays live under a dialog, and Enter goes to the box while it holds text. */
  boxOutlivesDialog?: boolean;
}

export const BEHAVIOURS: Record<Kind, Behaviour> = {
  claude: {
    program: 'claude',
    options: [
      { label: 'Yes', effect: 'allow' },
      { label: 'Yes, and don’t ask again', effect: 'always' },
      { label: 'No', effect: 'deny' },
    ],
    fold: ({ chars, lines, nth }) => {
      if (chars <= 800 && lines <= 3) return null;
      return lines === 1 ? `[Pasted text #${nth}]` : `[Pasted text #${nth} +${lines - 1} lines]`;
    },
    boxOutlivesDialog: true,
  },
  cursor: {
    program: 'cursor-agent',
    options: [
      { label: 'Run (y) (enter)', effect: 'allow' },
      { label: 'Reject (esc or p)', effect: 'deny' },
      { label: 'Add to allowlist? (tab)', effect: 'always' },
    ],
    fold: ({ chars, lines, nth }) => (chars > 800 ? `[Pasted text #${nth} +${lines} lines]` : null),
    secondEnterCuts: true,
  },
  grok: {
    program: 'grok',
    options: [
      { label: "Yes, and don't ask again for anything", effect: 'always' },
      { label: 'Yes, proceed', effect: 'allow' },
      { label: 'No, reject (type to add feedback)', effect: 'deny' },
    ],
    fold: ({ chars, lines }) => {
      if (chars > 10_000) return `[Pasted: ${Math.floor(chars / 1000)} KB]`;
      return lines > 3 ? `[Pasted: ${lines} lines]` : null;
    },
    secondEnterCuts: true,
  },
  codex: {
    program: 'codex',
    options: [
      { label: 'Yes, proceed (y)', effect: 'allow' },
      { label: "Yes, and don't ask again (p)", effect: 'always' },
      { label: 'No (esc)', effect: 'deny' },
    ],
    fold: ({ chars }) => (chars > 1000 ? `[Pasted Content ${chars} chars]` : null),
    queuesOnTab: true,
  },
};
