import { SHELL_RULE } from '../agents/tracked/shell.ts';
import {
  areLost,
  type Facts,
  hasAnswered,
  isAnswerUnseen,
  isBackInBox,
  isQuiet,
  isReportDue,
  isStreamingUnseen,
  LAYOUT_MS,
  mayBeReporting,
  QUIET_MS,
  REPORT_MS,
  type Situation,
  STALE_MS,
  seemsAnswered,
  showsLaterWords,
  showsOwnTasks,
  situationOf,
  standsAfterMs,
  wakeupOf,
  wasBusyAfterAnswer,
} from './situation.ts';
import { failure, IN_BACKGROUND, type Turn, WORKING } from './turn.ts';
import {
  commandEnd,
  doubted,
  interrupted,
  limitEnd,
  neverSaved,
  recordedEnd,
  TASKS_LOST,
  unknown,
  waitsOutLimit,
} from './verdicts.ts';

export { type Facts, LAYOUT_MS, QUIET_MS, REPORT_MS, RESUME_MS, STALE_MS } from './situation.ts';

const EXITED = 'the agent exited';
const NO_END = 'nothing shows how its turn ended';

/** `no-news`: it stands as it did. `settling`: so too, but another look after `LAYOUT_MS` may tell. */
export type Verdict = Turn | 'no-news' | 'settling';

/** A rule that applies returns its verdict. */
type Rule = (situation: Situation) => Verdict | false | undefined;
export type Rules = Record<'closed' | 'gone' | 'active' | 'resting', Record<string, Rule>>;

export const RULES: Rules = {
  // Other work has begun, so nothing more can come of this.
  closed: {
    // Some agents record no error or interrupt, but the rows above the later echo may show it.
    shownNotice: ({ work, watch }) =>
      !work?.end && watch?.closedEnd?.outcome !== 'answered' && watch?.closedEnd,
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
      !s.work && s.screen?.isClosed && s.screen.isMarkedOver && !mayBeReporting(s) && s.screen.end,
    // A menu can hide the spinner of a stop hook.
    hiddenHook: (s) => s.activity === 'hidden' && wasBusyAfterAnswer(s) && 'no-news',
    standingEnd: (s) => {
      // Words with no end after them may be a remark before a dialog, even one that the profile cannot read.
      const mayAsk = s.activity === 'dialog' || s.screen?.reading.state === 'unknown';
      const mayStand = mayAsk ? s.work?.end : s.activity === 'hidden';
      const end = mayStand && s.quietMs >= standsAfterMs(s) && recordedEnd(s);
      // A half-drawn frame of a busy agent can read as either.
      return end && ((s.unbusyMs ?? Infinity) < LAYOUT_MS ? 'settling' : end);
    },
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
    // Claude's transcript trails its screen. An answer that a stop hook has sent on can be the last one recorded.
    freshAnswer: (s) => s.restedMs < LAYOUT_MS && s.quietMs < REPORT_MS && isAnswerUnseen(s) && 'settling',
    recordedAnswer: (s) => hasAnswered(s.work) && recordedEnd(s),
    // Qwen records an error, and then tries again unannounced.
    recordedFailure: (s) => s.work?.end && s.restedMs >= LAYOUT_MS && recordedEnd(s),
    settling: (s) => s.restedMs < LAYOUT_MS && 'settling',
    // Some agents record no error or interrupt, so their last words may be a broken-off reply.
    shownNotice: ({ screen }) => screen?.end?.outcome !== 'answered' && screen?.end,
    shownRefusal: (s) => s.screen?.refusal,
    lastWords: recordedEnd,
    unseenStream: (s) => isStreamingUnseen(s) && WORKING,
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
  const situation = situationOf(facts);
  for (const rule of Object.values(rules[stageOf(situation)])) {
    const verdict = rule(situation);
    if (!verdict) continue;
    if (typeof verdict === 'string') return verdict;
    if (verdict.outcome === 'answered') return doubted(verdict, situation);
    const isLimited = verdict.failure === 'usage-limit';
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
