import { SHELL_RULE } from '../agents/tracked/shell.ts';
import { withoutWhitespace } from '../system/text.ts';
import { type Activity, activityOf, type Shown } from './screen.ts';
import { failure, type Turn, WORKING } from './turn.ts';
import type { End, Work } from './work.ts';

/** An agent may show idle before it has laid out its answer. On a loaded machine, Qwen took 300 ms more. */
export const LAYOUT_MS = 1000;
/** An agent that stays idle this long after its last sign of life is not going to answer. */
export const QUIET_MS = 10_000;
/** After this long with no sign of life, no retry, stop hook or report is to come, whatever the screen shows. */
export const STALE_MS = 120_000;

const EXITED = 'the agent exited';
const TASKS_LOST = 'its subagents never reported';
const NO_END = 'nothing shows how its turn ended';

/** All that is known of one piece of work, at one look. */
export interface Facts {
  /** What its transcript tells. Undefined with no transcript. */
  work: Work | undefined;
  /** What its pane shows. Undefined once the agent has left it. */
  screen: Shown | undefined;
  /** The text that started it, where that was typed as a prompt. */
  typed?: string | undefined;
  /** The transcript has gone on to other work. */
  isClosed?: boolean | undefined;
  /** The transcript is written only after each turn, as Cline's is. */
  isLate?: boolean | undefined;
  /** The agent has left its pane, but still runs. */
  isSuspended?: boolean | undefined;
  /** The turn may have ended before the agent left, with nothing to tell of it. */
  mayHaveEnded?: boolean | undefined;
  /** How long the agent has been seen at rest. */
  restedMs?: number;
  /** How long ago the work's last event was, or with none, its prompt. */
  quietMs?: number;
  /** How long a tracked pane has shown no agent. */
  boxlessMs?: number;
}

interface Situation extends Facts {
  restedMs: number;
  quietMs: number;
  boxlessMs: number;
  activity: Activity | undefined;
}

/** `no-news`: it stands as it did. `settling`: so too, but another look after `LAYOUT_MS` may tell. */
export type Verdict = Turn | 'no-news' | 'settling';

/** A rule that applies returns its verdict. */
type Rule = (situation: Situation) => Verdict | false | undefined;
export type Rules = Record<'closed' | 'gone' | 'active' | 'resting', Record<string, Rule>>;

export const RULES: Rules = {
  // Other work has begun, so nothing more can come of this.
  closed: {
    recordedEnd: (s) => recordedEnd({ ...s, screen: undefined }),
    command: commandEnd,
    neverSaved,
    noEnd: () => unknown(NO_END),
  },
  // The agent has left its pane.
  gone: {
    // pi records an exit as it does an interrupt.
    abortedByExit: ({ work, isSuspended }) =>
      work?.end?.kind === 'aborted' &&
      (isSuspended ? 'no-news' : failure(EXITED, work.end.at ?? work.lastAt ?? null, undefined)),
    recordedEnd: (s) => (s.work?.end || !s.isSuspended) && recordedEnd(s),
    suspended: (s) => s.isSuspended && 'no-news',
    mayHaveEnded: (s) => s.mayHaveEnded && unknown(EXITED),
    exited: ({ work }) =>
      failure(work?.retrying ? `${EXITED}, after: ${work.retrying}` : EXITED, null, undefined),
  },
  // It is busy, or shows a dialog, a menu or a scrolled view.
  active: {
    // Behind ssh, only the screen tells of an exit.
    exitedBehindWrapper: (s) =>
      s.boxlessMs >= (s.screen?.reading.rule === SHELL_RULE ? QUIET_MS : STALE_MS) &&
      failure(`${EXITED}, by the look of its pane`, null, undefined),
    laterEcho: ({ work, screen }) => !work && screen?.isClosed && screen.end,
    standingEnd: (s) =>
      (s.work?.end || s.activity === 'hidden') && s.quietMs >= standsAfterMs(s) && recordedEnd(s),
    dialog: ({ activity, screen }) =>
      activity === 'dialog' && { outcome: 'blocked', detail: screen?.reading.question ?? null, since: null },
    busy: (s) => s.activity === 'working' && WORKING,
  },
  // It looks idle.
  resting: {
    tasksAtWork: (s) => s.work?.awaitsTasks && (s.quietMs < STALE_MS || s.screen?.hasTasks) && WORKING,
    recordedAnswer: (s) => s.work?.end?.kind === 'answered' && recordedEnd(s),
    // Qwen records an error, and then tries again unannounced.
    recordedFailure: (s) => s.work?.end && Math.max(s.quietMs, s.restedMs) >= LAYOUT_MS && recordedEnd(s),
    settling: (s) => s.restedMs < LAYOUT_MS && 'settling',
    tasksLost: (s) => s.work?.awaitsTasks && unknown(TASKS_LOST),
    // Some agents record no error or interrupt, so their last words may be a broken-off reply.
    shownNotice: ({ screen }) => screen?.end?.outcome !== 'answered' && screen?.end,
    shownRefusal: (s) => s.screen?.refusal,
    lastWords: recordedEnd,
    shownAnswer: (s) => !s.work && s.screen?.end,
    command: commandEnd,
    neverSaved,
    // Claude puts a prompt that is interrupted before its first word back in its box, and records nothing of that.
    takenBack: (s) => s.work?.hasActed === false && isBackInBox(s) && interrupted(null),
    mayGoOn: (s) => !isQuiet(s) && 'no-news',
    retriesOver: ({ work, screen }) =>
      !!work?.retrying && failure(work.retrying, work.lastAt ?? null, screen?.reading),
    noEnd: () => unknown(NO_END),
  },
};

/** How a piece of work stands. The first rule of its stage that applies decides. */
export function judge(facts: Facts, rules: Rules = RULES): Verdict {
  const activity = facts.screen && activityOf(facts.screen.reading);
  const situation: Situation = { restedMs: 0, quietMs: 0, boxlessMs: 0, ...facts, activity };
  for (const rule of Object.values(rules[stageOf(situation)])) {
    const verdict = rule(situation);
    if (verdict) return verdict;
  }
  return 'no-news';
}

/** Undefined where the verdict tells nothing new. */
export function turnIn(verdict: Verdict): Turn | undefined {
  return typeof verdict === 'string' ? undefined : verdict;
}

function stageOf({ isClosed, activity }: Situation): keyof Rules {
  if (isClosed) return 'closed';
  if (!activity) return 'gone';
  return activity === 'resting' ? 'resting' : 'active';
}

/** How the transcript ends the work, if the agent adds nothing. */
function recordedEnd({ work, screen }: Facts): Turn | undefined {
  const end = work?.endSoFar;
  if (!end || work.awaitsTasks) return undefined;
  const since = end.at ?? work.lastAt ?? null;
  const turns: Record<End['kind'], () => Turn> = {
    answered: () => answered(work.words, 'transcript', since),
    failed: () => failure(end.text, since, screen?.reading),
    interrupted: () => interrupted(since, end.text),
    aborted: () => interrupted(since, end.text),
    'tasks-lost': () => unknown(TASKS_LOST, since),
  };
  return turns[end.kind]();
}

/** A busy screen after a recorded end may be a retry or a stop hook. A dialog or a menu after an answer is a person's. */
function standsAfterMs({ activity, work }: Situation): number {
  if (activity === 'working') return STALE_MS;
  return work?.end?.kind === 'answered' ? LAYOUT_MS : QUIET_MS;
}

/** A slash command such as `/clear` starts no turn, and has an empty answer. */
function commandEnd({ work, typed = '' }: Facts): Turn | false {
  const at = work?.lastAt ?? null;
  return !work?.hasActed && /^\/[\w:-]+(\s|$)/.test(typed) && answered('', at ? 'transcript' : 'screen', at);
}

/** Cline saves a turn once it is over, so a prompt that was saved with no answer was cut. */
function neverSaved({ work, isLate }: Facts): Turn | false | undefined {
  return work && isLate && interrupted(work.lastAt ?? null);
}

function isBackInBox({ typed, screen }: Facts): boolean {
  return typed !== undefined && withoutWhitespace(screen?.reading.draft ?? '') === withoutWhitespace(typed);
}

/** After the clock has stepped back, the recorded times are still to come, so a watched rest counts too. */
function isQuiet({ screen, quietMs, restedMs }: Situation): boolean {
  // Claude shows no busy sign while it streams above a draft.
  return Math.max(quietMs, restedMs) >= (screen?.reading.state === 'draft' ? STALE_MS : QUIET_MS);
}

function answered(text: string, source: 'transcript' | 'screen', since: number | null): Turn {
  return { outcome: 'answered', detail: null, since, answer: { text, source } };
}

function interrupted(since: number | null, detail = ''): Turn {
  return { outcome: 'interrupted', detail: detail || null, since };
}

function unknown(detail: string, since: number | null = null): Turn {
  return { outcome: 'unknown', detail, since };
}
