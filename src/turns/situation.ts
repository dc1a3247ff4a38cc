// What the judge knows at one look, and the questions that its rules ask of that.
import { failureIn } from '../agents/ending.ts';
import { lettersOf, withoutWhitespace } from '../system/text.ts';
import { type Activity, activityOf, type Shown } from './screen.ts';
import type { Turn } from './turn.ts';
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
  /** How long it has been seen not at work, whatever else its screen showed. Undefined where one look must do. */
  unbusyMs?: number;
  /** When it was last seen at work. */
  busyAt?: number | undefined;
  /** How long a tracked pane has shown no agent. */
  boxlessMs?: number;
}

export interface Situation extends Facts {
  restedMs: number;
  quietMs: number;
  boxlessMs: number;
  activity: Activity | undefined;
  /** The recorded tasks that it still waits for. */
  tasks: Task[];
}

export function situationOf(facts: Facts): Situation {
  const activity = facts.screen && activityOf(facts.screen.reading);
  const tasks = facts.work?.tasks.filter(({ task }) => !facts.releasedShells?.has(task)) ?? [];
  return { restedMs: 0, quietMs: 0, boxlessMs: 0, ...facts, activity, tasks };
}

export function hasAnswered(work: Work | undefined): boolean {
  return work?.end?.kind === 'command' || (work?.end?.kind === 'answered' && work.hasActed);
}

/** Claude records its answer before its stop hook runs, and the hook may send it on. */
export function wasBusyAfterAnswer({ work, busyAt = 0 }: Situation): boolean {
  return hasAnswered(work) && busyAt > (work?.end?.at ?? Infinity) + LAYOUT_MS;
}

/** A dialog or a menu after an answer is a person's, and after a usage limit it is the limit's own. */
export function standsAfterMs({ work }: Situation): number {
  return hasAnswered(work) || work?.end?.failure === 'usage-limit' ? LAYOUT_MS : QUIET_MS;
}

/** While another turn runs, a report may have to wait for its end, and comes a moment after that. */
export function isReportDue({ work, quietMs, activity, unbusyMs = Infinity }: Situation): boolean {
  if (!work?.isReportDue) return false;
  const mayStillCome = activity !== undefined && (activity !== 'resting' || unbusyMs < REPORT_MS);
  return quietMs < REPORT_MS || (work.isSetAside && mayStillCome);
}

/** The screen has stopped showing its subagents, or its wake-up is long past, and no report came. */
export function areLost({ tasks, screen, watch, quietMs, now = 0 }: Situation): boolean {
  const isOutOfView = Boolean(watch?.hasSeenTasks) && !screen?.hasTasks;
  const isLost = ({ kind, dueAt }: Task): boolean =>
    dueAt ? now > dueAt + RESUME_MS : kind === 'subagent' && isOutOfView;
  return quietMs >= STALE_MS && tasks.length > 0 && tasks.every(isLost);
}

/** The tally has yet to count a reply that is too long for its spinner to show. */
export function isStreamingUnseen({ work, watch, now = 0 }: Situation): boolean {
  return !work && Boolean(watch?.isUncounted) && now - (watch?.grewUnseenAt ?? -Infinity) < STALE_MS;
}

export function wakeupOf({ tasks }: Situation): number | undefined {
  return tasks.find(({ dueAt }) => dueAt)?.dueAt;
}

/** Tasks of which no record tells. With no transcript, any may be this turn's, unless it was seen before. */
export function showsOwnTasks(s: Situation): boolean {
  const { work, watch } = s;
  const areOwn = work ? watch?.startedTasks && !work.hasStartedTasks : watch?.startedTasks !== false;
  // On a loaded machine, Qwen was woken 6 s after it had stopped counting a monitor.
  const mayWake = !work && (s.now ?? 0) - (watch?.tasksEndedAt ?? -Infinity) < QUIET_MS;
  return Boolean(areOwn && (s.screen?.hasTasks || mayWake)) && seemsAnswered(s);
}

/** With no transcript, the turn that is running may be the one in which its tasks report. */
export function mayBeReporting(s: Situation): boolean {
  return showsOwnTasks(s) || Boolean(s.watch?.hasSeenTasks && s.watch.startedTasks !== false);
}

export function seemsAnswered({ work, screen }: Situation): boolean {
  const kind = work?.endSoFar?.kind ?? screen?.end?.outcome;
  return kind === 'answered' || kind === 'command';
}

/** The screen ends on words that follow the last recorded ones, or an error that it may have got past. */
export function showsLaterWords(s: Situation): boolean {
  const { work, screen } = s;
  const end = work?.endSoFar;
  const failure = work?.end && !work.end.failure && failureIn(work.end.text);
  const mayGoOn = work?.end ? failure === 'transient' || failure === 'context' : end;
  if (!work || !(mayGoOn || wasBusyAfterAnswer(s)) || screen?.end?.outcome !== 'answered') return false;
  return !hasShownWords(work, screen.end);
}

/** The transcript ends on an answer, and the screen on other words, on a notice, or on nothing yet. */
export function isAnswerUnseen({ work, screen }: Situation): boolean {
  if (work?.end?.kind !== 'answered' || !work.words) return false;
  return screen?.end
    ? screen.end.outcome !== 'answered' || !hasShownWords(work, screen.end)
    : Boolean(screen?.isBlank);
}

function hasShownWords({ words }: Work, { answer }: Turn): boolean {
  return lettersOf(words).includes(lettersOf(answer?.text ?? '').slice(-TAIL_LETTERS));
}

export function isBackInBox({ typed, screen }: Facts): boolean {
  return typed !== undefined && withoutWhitespace(screen?.reading.draft ?? '') === withoutWhitespace(typed);
}

/** After the clock has stepped back, the recorded times are still to come, so a watched rest counts too. */
export function isQuiet({ work, screen, quietMs, restedMs }: Situation): boolean {
  // Claude shows no busy sign while it streams above a draft, and Qwen can record an answer long after it drew it.
  const mayHide = screen?.reading.state === 'draft' || (work && screen?.end?.outcome === 'answered');
  return Math.max(quietMs, restedMs) >= (mayHide ? STALE_MS : QUIET_MS);
}
