import { failureIn } from '../agents/ending.ts';
import { resetOf } from '../agents/limit-reset.ts';
import { SHELL_RULE } from '../agents/tracked/shell.ts';
import { lettersOf, withoutWhitespace } from '../system/text.ts';
import { type Activity, activityOf, type Shown } from './screen.ts';
import { type Answer, failure, IN_BACKGROUND, type Turn, WORKING } from './turn.ts';
import type { Watch } from './watch.ts';
import type { Task, Work } from './work.ts';

/** An agent may show idle before it has laid out its answer. On a loaded machine, Qwen took 300 ms more. */
export const LAYOUT_MS = 1000;
/** An agent that stays idle this long after its last sign of life is not going to answer. */
export const QUIET_MS = 10_000;
/** The same, where the screen may be hiding that it is at work. */
export const STALE_MS = 120_000;
/** A task that has ended wakes its agent within this time, if at all. */
export const REPORT_MS = 5000;
/** Claude goes on up to two minutes after its usage limit has ended. */
export const RESUME_MS = 180_000;

const TAIL_LETTERS = 8;
const EXITED = 'the agent exited';
const TASKS_LOST = 'its background work never reported';
const NO_END = 'nothing shows how its turn ended';

/** All that is known of one piece of work, at one look. */
export interface Facts {
  /** What its transcript tells. Undefined with no transcript. */
  work: Work | undefined;
  /** What its pane shows. Undefined once the agent has left it. */
  screen: Shown | undefined;
  /** What earlier looks at the pane showed. */
  watch?: Omit<Watch, 'see'> | undefined;
  /** The ids of its shells that hold nothing: servers, and those whose process went more than `REPORT_MS` ago. */
  releasedShells?: ReadonlySet<string> | undefined;
  /** The time of this look. */
  now?: number | undefined;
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
  /** The recorded tasks that it still waits for. */
  tasks: Task[];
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
      (isSuspended ? 'no-news' : failure(EXITED, work.end.at ?? work.lastAt ?? null, 'exited')),
    recordedEnd: (s) => (s.work?.end || !s.isSuspended) && recordedEnd(s),
    suspended: (s) => s.isSuspended && 'no-news',
    mayHaveEnded: (s) => s.mayHaveEnded && unknown(EXITED),
    exited: ({ work }) =>
      failure(work?.retrying ? `${EXITED}, after: ${work.retrying}` : EXITED, null, 'exited'),
  },
  // It is busy, or shows a dialog, a menu or a scrolled view.
  active: {
    // Behind ssh, only the screen tells of an exit.
    exitedBehindWrapper: (s) =>
      s.boxlessMs >= (s.screen?.reading.rule === SHELL_RULE ? QUIET_MS : STALE_MS) &&
      failure(`${EXITED}, by the look of its pane`, null, 'exited'),
    setAside: (s) => s.work?.isSetAside && IN_BACKGROUND,
    waitsOutLimit,
    // With no mark of an end, the later prompt may have gone into the same turn.
    laterEcho: (s) =>
      !s.work && s.screen?.isClosed && s.screen.isMarkedOver && !showsOwnTasks(s) && s.screen.end,
    standingEnd: (s) =>
      s.activity !== 'working' &&
      (s.work?.end || s.activity === 'hidden') &&
      s.quietMs >= standsAfterMs(s) &&
      recordedEnd(s),
    // Copilot and oh-my-pi look busy for as long as a shell of theirs runs.
    busyWithServer: (s) =>
      s.work?.end &&
      s.work.awaitsTasks &&
      s.activity === 'working' &&
      s.quietMs >= QUIET_MS &&
      recordedEnd(s),
    dialog: ({ activity, screen }) => {
      const detail = (screen?.reading.live ?? screen?.reading)?.question ?? null;
      return activity === 'dialog' && { outcome: 'blocked', waitsFor: 'dialog', detail, since: null };
    },
    busy: (s) => s.activity === 'working' && (s.work?.end && s.tasks.length > 0 ? IN_BACKGROUND : WORKING),
  },
  // It looks idle.
  resting: {
    waitsOutLimit,
    // Near its limit, Claude wraps up with work left, and records that as any answer.
    wrappedUp: (s) =>
      s.work?.end?.kind === 'answered' && s.screen?.end?.failure === 'usage-limit' && s.screen.end,
    tasksLost: (s) => areLost(s) && (s.restedMs < LAYOUT_MS ? 'settling' : unknown(TASKS_LOST)),
    tasksAtWork: (s) =>
      s.work?.endSoFar && s.tasks.length > 0 && { ...IN_BACKGROUND, resumesAt: wakeupOf(s) },
    reportDue: (s) => isReportDue(s) && IN_BACKGROUND,
    shownTasks: (s) => showsOwnTasks(s) && IN_BACKGROUND,
    shownGoal: (s) => s.screen?.reading.hasGoal && !s.screen.isClosed && seemsAnswered(s) && IN_BACKGROUND,
    // Qwen can write its records seconds after its screen has come to rest.
    recordLags: (s) => s.restedMs < QUIET_MS && s.quietMs < STALE_MS && showsLaterWords(s) && 'settling',
    recordedAnswer: (s) => hasAnswered(s.work) && recordedEnd(s),
    // Qwen records an error, and then tries again unannounced.
    recordedFailure: (s) => s.work?.end && s.restedMs >= LAYOUT_MS && recordedEnd(s),
    settling: (s) => s.restedMs < LAYOUT_MS && 'settling',
    // Some agents record no error or interrupt, so their last words may be a broken-off reply.
    shownNotice: ({ screen }) => screen?.end?.outcome !== 'answered' && screen?.end,
    shownRefusal: (s) => s.screen?.refusal,
    lastWords: recordedEnd,
    // Cline draws a reply that Esc has cut like any other.
    uncountedReply: (s) => !s.work && s.watch?.isUncounted && interrupted(null),
    shownAnswer: (s) => !s.work && (s.screen?.end ?? s.watch?.closedEnd),
    command: commandEnd,
    neverSaved,
    // Claude puts a prompt that is interrupted before its first word back in its box, and records nothing of that.
    takenBack: (s) => s.work?.hasActed === false && isBackInBox(s) && interrupted(null),
    mayGoOn: (s) => !isQuiet(s) && 'no-news',
    retriesOver: ({ work, screen }) =>
      !!work?.retrying && failure(work.retrying, work.lastAt ?? null, undefined, screen?.reading),
    noEnd: () => unknown(NO_END),
  },
};

/** How a piece of work stands. The first rule of its stage that applies decides. */
export function judge(facts: Facts, rules: Rules = RULES): Verdict {
  const activity = facts.screen && activityOf(facts.screen.reading);
  const tasks = facts.work?.tasks.filter(({ task }) => !facts.releasedShells?.has(task)) ?? [];
  const situation: Situation = { restedMs: 0, quietMs: 0, boxlessMs: 0, ...facts, activity, tasks };
  for (const rule of Object.values(rules[stageOf(situation)])) {
    const verdict = rule(situation);
    if (!verdict) continue;
    const isLimited = typeof verdict === 'object' && verdict.failure === 'usage-limit';
    return isLimited ? { ...verdict, resumesAt: limitEnd(situation, verdict.detail) } : verdict;
  }
  return 'no-news';
}

/** Undefined where the verdict tells nothing new. */
export function turnIn(verdict: Verdict): Turn | undefined {
  return typeof verdict === 'string' ? undefined : verdict;
}

function stageOf(s: Situation): keyof Rules {
  if (s.isClosed || (s.work?.isSetAside && s.tasks.length === 0 && !isReportDue(s))) return 'closed';
  if (!s.activity) return 'gone';
  return s.activity === 'resting' ? 'resting' : 'active';
}

/** How the transcript ends the work, if the agent adds nothing. */
function recordedEnd({ work, screen, tasks }: Situation): Turn | undefined {
  const end = work?.endSoFar;
  if (!end || tasks.length > 0) return undefined;
  const since = end.at ?? work.lastAt ?? null;
  if (end.kind === 'interrupted' || end.kind === 'aborted') return interrupted(since, end.text);
  if (end.kind === 'unknown') return unknown(end.text, since);
  if (work.hasLostTask) return unknown(TASKS_LOST, since);
  const answer = answerOf(work, screen);
  if (end.kind !== 'failed') {
    const isEmpty = end.kind === 'answered' && !work.hasActed;
    return isEmpty ? failure('', since, 'empty') : answered(answer, since);
  }
  // Gemini takes an empty reply for an error, even after words and a last tool call.
  if (answer.text && !end.failure && failureIn(end.text) === 'empty') return answered(answer, since);
  const failed = failure(end.text, since, end.failure, screen?.reading);
  return failed.failure === 'cut' && answer.text ? { ...failed, answer } : failed;
}

/** Copilot records only the last piece of a reply that met the output limit. The screen may still show the rest. */
function answerOf({ words, lacksWords }: Work, screen: Shown | undefined): Answer {
  if (!lacksWords) return { text: words, source: 'transcript' };
  const shown = screen?.end?.answer;
  return shown && shown.text.length > words.length
    ? shown
    : { text: words, source: 'transcript', isCut: true };
}

function hasAnswered(work: Work | undefined): boolean {
  return work?.end?.kind === 'command' || (work?.end?.kind === 'answered' && work.hasActed);
}

/** A dialog or a menu after an answer is a person's, and after a usage limit it is the limit's own. */
function standsAfterMs({ work }: Situation): number {
  return hasAnswered(work) || work?.end?.failure === 'usage-limit' ? LAYOUT_MS : QUIET_MS;
}

/** While another turn runs, a report may have to wait for its end. */
function isReportDue({ work, quietMs, activity }: Situation): boolean {
  if (!work?.isReportDue) return false;
  return quietMs < REPORT_MS || (work.isSetAside && activity !== undefined && activity !== 'resting');
}

/** The screen has stopped showing its subagents, or its wake-up is long past, and no report came. */
function areLost({ tasks, screen, watch, quietMs, now = 0 }: Situation): boolean {
  const isOutOfView = Boolean(watch?.hasSeenTasks) && !screen?.hasTasks;
  const isLost = ({ kind, dueAt }: Task): boolean =>
    dueAt ? now > dueAt + RESUME_MS : kind === 'subagent' && isOutOfView;
  return quietMs >= STALE_MS && tasks.length > 0 && tasks.every(isLost);
}

function wakeupOf({ tasks }: Situation): number | undefined {
  return tasks.find(({ dueAt }) => dueAt)?.dueAt;
}

/** Tasks of which no record tells. With no transcript, any may be this turn's, unless it was seen before. */
function showsOwnTasks(s: Situation): boolean {
  const { work, watch } = s;
  const areOwn = work ? watch?.startedTasks && !work.hasStartedTasks : watch?.startedTasks !== false;
  return Boolean(areOwn && s.screen?.hasTasks) && seemsAnswered(s);
}

function seemsAnswered({ work, screen }: Situation): boolean {
  const kind = work?.endSoFar?.kind ?? screen?.end?.outcome;
  return kind === 'answered' || kind === 'command';
}

/** The screen ends on words that follow the last recorded ones, or an error that may have been retried. */
function showsLaterWords({ work, screen }: Situation): boolean {
  const end = work?.endSoFar;
  const mayGoOn = work?.end ? !work.end.failure && failureIn(work.end.text) === 'transient' : end;
  if (!work || !mayGoOn || screen?.end?.outcome !== 'answered') return false;
  return !lettersOf(work.words).includes(lettersOf(screen.end.answer?.text ?? '').slice(-TAIL_LETTERS));
}

/** The screen has the last word on whether it goes on: after a long sleep, Claude asks for Enter instead. */
function waitsOutLimit(s: Situation): Turn | false {
  const { limit } = s.screen?.reading ?? {};
  const end = s.work?.end;
  const resumes = limit ? limit.resumes && !hasAnswered(s.work) : end?.resumes && s.activity !== 'working';
  if (!resumes || s.screen?.isClosed) return false;
  const detail = limit?.notice ?? end?.text ?? null;
  const resumesAt = limitEnd(s, detail);
  const isOverdue = (s.now ?? 0) > (resumesAt ?? Infinity) + RESUME_MS;
  return (
    !isOverdue && { outcome: 'blocked', waitsFor: 'usage-limit', resumesAt, detail, since: end?.at ?? null }
  );
}

/** By the record, or else by the words. */
function limitEnd({ work, screen, watch, now }: Situation, words: string | null): number | undefined {
  const shownAt = work?.end?.at ?? watch?.limitShownAt ?? now;
  const notice = `${words ?? ''} ${screen?.reading.limit?.notice ?? ''}`;
  return work?.end?.resetsAt ?? (shownAt === undefined ? undefined : resetOf(notice, shownAt));
}

/** A slash command such as `/clear` starts no turn, and has an empty answer. */
function commandEnd({ work, typed = '' }: Facts): Turn | false {
  const at = work?.lastAt ?? null;
  return (
    !work?.hasActed &&
    /^\/[\w:-]+(\s|$)/.test(typed) &&
    answered({ text: '', source: at ? 'transcript' : 'screen' }, at)
  );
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

function answered(answer: Answer, since: number | null): Turn {
  return { outcome: 'answered', detail: null, since, answer };
}

function interrupted(since: number | null, detail = ''): Turn {
  return { outcome: 'interrupted', detail: detail || null, since };
}

function unknown(detail: string, since: number | null = null): Turn {
  return { outcome: 'unknown', detail, since };
}
