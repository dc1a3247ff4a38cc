import type { Dialog, State } from '../agents/reading.ts';
import type { End } from '../ledger/started.ts';
import { plural } from '../system/text.ts';
import type { FailureKind, Outcome, Stall, Wait } from '../turns/turn.ts';
import type { WorkStanding } from '../turns/wording.ts';

/** An agent as `ls --json` prints it. Times are milliseconds since the epoch. */
export interface Agent {
  /** This very process in this pane of this tmux server. Unlike a pane id or a name, it is never reused. */
  key: string;
  name: string;
  /** The host from the config, which also starts its name. Null on this machine. */
  host?: string | null;
  /** Why its host cannot be seen. It is then `unknown`, and `since` is when the host last answered. */
  unreachable?: string | undefined;
  pane: string;
  kind: string;
  state: State;
  /** The unsent text in its box. Null where no box shows. */
  draft: string | null;
  /** The box has held the same text for ten seconds or more. */
  stuck: boolean;
  /** Its own queue holds messages. */
  queued: boolean;
  /** When it came into this state. */
  since: number;
  /** False where nobody watched and no transcript tells. It has then been in this state since `since` at least. */
  sinceKnown?: boolean;
  /** When the box was first seen with this text; null for an empty box. */
  draftSince: number | null;
  /** The id of the message that the box holds, where the text is readback's own. */
  draftId: string | null;
  /** What its dialog asks. */
  question: string | null;
  /** What blocks it: `dialog`, `usage-limit`, or another rule's name, such as `menu` or `compacting`. */
  blockedBy?: string | null;
  /** Null unless it is blocked at a dialog that can be parsed. */
  dialog?: Dialog | null;
  /** The start of its latest prompt, whoever typed it, in one line. */
  task?: string | null;
  /** The start of the answer to that prompt, in one line. */
  answerPreview?: string | null;
  /** What became of its latest turn, whoever typed it. Null where it has had none, or that is not known. */
  lastTurn?: Outcome | null;
  lastTurnDetail?: string | null;
  /** When the turn came to that outcome. */
  lastTurnAt?: number | null;
  /** These five are as in a receipt, and tell of that turn. Only the turn of a message can stall. */
  failure?: FailureKind | null;
  waitsFor?: Wait | null;
  resumesAt?: number | null;
  stall?: Stall | null;
  endsWithQuestion?: boolean;
  /** While it is stalled, its last sign of progress. */
  progressAt?: number | null;
  /** A turn has ended, and nobody has looked at the agent or its answer since. */
  unread?: boolean;
  /** Its tmux session. */
  session: string;
  /** Its further sessions, where it has any: those of a group, or those that its window is linked into. */
  otherSessions?: string[] | undefined;
  window: string;
  /** The window's number in `session`. An exited agent has none. */
  windowIndex?: number | undefined;
  cwd: string;
  /** The name of the git repository that holds `cwd`. Worktrees share it. */
  repository?: string | null;
  /** The branch that is checked out there, or the start of a detached commit's id. */
  branch?: string | null;
  pid: number;
  /** It runs behind a wrapper, as `track` said. `pid` is then the wrapper's, and `cwd` is empty. */
  tracked?: boolean | undefined;
  /** When `readback start` started it. A restart does not change that. */
  startedAt?: number | undefined;
  /** How a started agent went, while it is `exited`. */
  ended?: End | undefined;
}

/** The fields of an agent whose screen cannot be seen, or is gone. */
export const NO_SCREEN = {
  draft: null,
  draftSince: null,
  stuck: false,
  queued: false,
  question: null,
  blockedBy: null,
  dialog: null,
} as const satisfies Partial<Agent>;

export interface StateStyle {
  glyph: string;
  word: string;
  /** Never green, which is kept for a watched delivery. */
  colour: 'cyan' | 'yellow' | 'magenta' | 'red' | 'dim' | 'plain';
}

export interface Summary {
  agents: number;
  stuck: number;
  blocked: number;
  undelivered: number;
  alarms: number;
}

const STYLES: Record<State, Omit<StateStyle, 'word'>> = {
  idle: { glyph: '○', colour: 'plain' },
  busy: { glyph: '◐', colour: 'cyan' },
  draft: { glyph: '✎', colour: 'yellow' },
  scrolled: { glyph: '↕', colour: 'magenta' },
  blocked: { glyph: '!', colour: 'red' },
  starting: { glyph: '·', colour: 'dim' },
  exited: { glyph: '×', colour: 'dim' },
  unknown: { glyph: '?', colour: 'dim' },
};

/** How `ls` and the deck show a state: always a glyph and a word as well as a colour. */
export function stateStyle({
  state,
  stuck,
  unreachable,
}: Pick<Agent, 'state' | 'stuck' | 'unreachable'>): StateStyle {
  if (unreachable) return { glyph: '?', word: 'unreachable', colour: 'red' };
  if (!stuck) return { ...STYLES[state], word: state };
  const word = state === 'draft' ? 'draft stuck' : `${state}, draft stuck`;
  return { ...STYLES[state === 'blocked' ? state : 'draft'], word };
}

export function lastWorkOf(agent: Agent): WorkStanding {
  return { ...agent, outcome: agent.lastTurn ?? null, outcomeDetail: agent.lastTurnDetail ?? null };
}

/** Whether its work has stalled, or waits for something that its state does not name. */
export function isHeldUp({ stall, waitsFor, unreachable }: Agent): boolean {
  return !unreachable && Boolean(stall || (waitsFor && waitsFor !== 'dialog'));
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

/** The key of a started agent until its process has shown. No pane fits it. */
export function keyUntilSeen(startedAt: number): string {
  return `started:%-:0.${startedAt}`;
}
