import { isDeepStrictEqual } from 'node:util';
import type { Message } from '../delivery/message.ts';
import type { Messages } from '../delivery/messages.ts';
import {
  answerOf,
  type CheckResult,
  evidenceOf,
  outcomeOf,
  type Standing,
  type StoredAnswer,
  type Work,
} from '../delivery/progress.ts';
import type { Sender } from '../delivery/sender.ts';
import { isSupervised, ownTurnOf, workOf } from '../delivery/work.ts';
import { isTrackedKey } from '../fleet/tracking.ts';
import { oneLine, plural } from '../system/text.ts';
import { formatClock } from '../system/time.ts';
import { cutAnswer, type FailureKind } from '../turns/turn.ts';
import { outcomeInWords } from '../turns/wording.ts';
import { type Circumstances, faultOf, type History, type Limit, nextRemedy, type Step } from './recovery.ts';
import { type Delegation, delegationOf, waitingOn, withDelegates } from './report-backs.ts';

// The one place where the end of a turn becomes the outcome of the work: `endingOf` counts in what the turn must
// still pass, and `standingOf` what recovery is to do about it.

const OUTPUT_IN_DETAIL = 200;

const LIMITS: Record<Limit, (history: History) => string> = {
  cancel: () => 'its recovery was cancelled',
  prompt: () => "a person's prompt ended its recovery",
  cap: ({ followUps }) => `readback gave up after ${plural(followUps.length, 'follow-up')}`,
  day: () => 'recovery ends after 24 hours',
  until: ({ message }) =>
    `no follow-up is typed after its --until ${formatClock(message.options.until ?? 0)}`,
  gone: () => 'the agent has exited',
  'no-compact': () => "the agent's profile has no compact command",
};

/** The work on a tmux server that is under way, and whose outcome is worked out here. */
export function supervisedWork({ socket, store }: Sender): Message[] {
  if (store.db.readOnly) return [];
  return store.messages
    .underWay()
    .filter((message) => message.socket === socket && isSupervised(message) && !isPlainlyAtWork(message));
}

/** Most work is like this at most times, and a courier's round should not pay for it. */
function isPlainlyAtWork(message: Message): boolean {
  const turn = ownTurnOf(message);
  return !message.options.followUps && turn?.outcome === 'working' && !turn.stall && isStored(message, turn);
}

function isStored({ progress }: Message, standing: Standing): boolean {
  return isDeepStrictEqual({ ...progress, ...standing }, progress);
}

/** Stores how a message's work stands, and returns what is to be done for it next. Any process may call it. */
export function advanceWork(sender: Sender, id: string, agent?: Circumstances['agent']): Step {
  const { clock, store } = sender;
  const { db, messages } = store;
  const history = historyOf(messages, id);
  if (!history) return { do: 'nothing' };
  const at = clock.now();
  const circumstances = circumstancesOf(sender, history, agent);
  const step = nextRemedy(history, circumstances);
  const isAbandoned =
    history.ending.waitsFor === 'delegates' && agent === 'gone' && !circumstances.mayComeBack;
  const standing = isAbandoned
    ? failed({ ...history.ending, waitsFor: null }, 'exited', 'it exited before it had its report-backs', at)
    : standingOf(history, step, at);
  if (isStored(history.message, standing) && step.do !== 'withdraw' && step.do !== 'call-off') return step;
  // Another process may have changed any of its messages since they were read.
  if (!db.inTransaction) return db.transaction(() => advanceWork(sender, id, agent));

  if (step.do === 'withdraw' || step.do === 'call-off') {
    if (step.do === 'withdraw') messages.apply(step.id, { type: 'cancelled', at });
    else messages.apply(id, { type: 'recovery-called-off', at, by: 'prompt' });
    return advanceWork(sender, id, agent);
  }
  const answer = standing.outcome === 'answered' ? storeAnswer(messages, history) : standing.answer;
  messages.apply(id, { type: 'work-judged', at, standing: { ...standing, answer } });
  for (const each of waitingOn(messages, history.message)) rejudge(sender, each);
  return step;
}

/** Work that failed in the turn of a report-back goes on when that does. */
function rejudge(sender: Sender, id: string): void {
  const { messages } = sender.store;
  const history = messages.find(id) && historyOf(messages, id);
  if (!history || history.ending.outcome === outcomeOf(history.message.progress)) return;
  messages.apply(id, { type: 'work-reopened', at: sender.clock.now() });
  advanceWork(sender, id);
}

/** Undefined until the message is delivered. */
export function historyOf(messages: Messages, id: string): History | undefined {
  const message = messages.get(id);
  const work = workOf(message);
  const followUps = messages.findAll(message.options.followUps ?? []);
  return work && historyFrom(message, work, followUps, delegationOf(messages, message, Date.now()));
}

export function historyFrom(
  message: Message,
  work: Work,
  followUps: Message[],
  delegation?: Delegation,
): History {
  const latest = followUps.findLast(hasTurn) ?? message;
  const own = ownTurnOf(latest) ?? work.turn;
  const turn = delegation && mayBeDone(own) ? withDelegates(own, delegation) : own;
  const ending = endingOf(message, work, latest.id, turn);
  return { message, work, followUps, latest, ending, turn, reportBacks: delegation?.reportBacks ?? [] };
}

/** The run of the check that the latest turn calls for, unless it has been made. */
export function checkDue({
  message,
  work,
  latest,
  turn,
}: History): Pick<CheckResult, 'of' | 'isEarly'> | undefined {
  if (!message.options.check || !mayBeDone(turn) || resultFor(work, latest.id, turn)) return undefined;
  return { of: latest.id, isEarly: turn.outcome !== 'answered' };
}

/** The closing words of each turn since the last that failed its check. A broken attempt has none that count. */
export function closingWords({ message, work, followUps, reportBacks }: History): StoredAnswer[] {
  const taken = [message, ...followUps.filter(hasTurn)];
  const hasFailedCheck = ({ id }: Message): boolean =>
    work.checks.some(({ of, isEarly, verdict }) => of === id && !isEarly && verdict !== 'passed');
  const takenAt = ({ progress }: Message): number => evidenceOf(progress)?.at ?? 0;
  const own = taken.slice(taken.findLastIndex(hasFailedCheck) + 1);
  const since = reportBacks.filter((each) => own[0] && takenAt(each) >= takenAt(own[0]));
  const all = since.length > 0 ? [...own, ...since].sort((a, b) => takenAt(a) - takenAt(b)) : own;
  return all.flatMap((each, index) => {
    if (since.includes(each)) return answerOf(each.progress) ?? [];
    const [turn, next] = [each, all[index + 1]].map((one) => one && ownTurnOf(one));
    // oh-my-pi takes a failure back as it compacts. The follow-up then joins that turn, and both have its answer.
    if (next?.outcomeAt === turn?.outcomeAt && next?.answer?.digest === turn?.answer?.digest) return [];
    return turn?.answer && (mayBeDone(turn) || turn.failure === 'cut') ? turn.answer : [];
  });
}

export function joinAnswers(messages: Messages, parts: StoredAnswer[]): string {
  return parts.flatMap(({ digest }) => messages.text(digest) || []).join('\n\n');
}

/** The outcome of the work, given the next step of its recovery. */
export function standingOf(history: History, step: Step, now: number): Standing {
  const { ending } = history;
  if (step.do === 'nothing') return ending;
  const fault = faultOf(history);
  const what =
    fault === 'stall' ? 'its turn stalled' : (ending.outcomeDetail ?? outcomeInWords('it', ending));
  if (step.do === 'give-up') {
    const why = LIMITS[step.limit](history);
    const outcomeDetail = ending.stall ? why : `${what} (${why})`;
    return { ...ending, outcomeDetail, outcomeAt: ending.outcome === 'failed' ? now : ending.outcomeAt };
  }
  const resumesAt = step.do === 'wait' ? step.until : null;
  if (fault === 'usage-limit' && resumesAt !== null) {
    const blocked = { outcome: 'blocked', waitsFor: 'usage-limit', failure: null } as const;
    return ending.outcome === 'blocked'
      ? ending
      : { ...ending, ...blocked, resumesAt: ending.resumesAt ?? resumesAt };
  }
  return { ...waiting(ending, 'recovery', what), resumesAt };
}

/** A turn that has answered is the end of the work only once it has passed its check, or asks nothing. */
function endingOf({ options }: Message, work: Work, id: string, turn: Standing): Standing {
  const { check, recover } = options;
  if (!check) {
    const asks = recover && turn.outcome === 'answered' && turn.answer?.endsWithQuestion;
    return asks ? failed(turn, 'question', 'its answer ends with a question', turn.outcomeAt) : turn;
  }
  const result = mayBeDone(turn) ? resultFor(work, id, turn) : undefined;
  if (result?.verdict === 'passed') {
    const done = { outcomeDetail: null, waitsFor: null, stall: null };
    return { ...turn, ...done, outcome: 'answered', outcomeAt: result.at };
  }
  if (turn.outcome !== 'answered') return turn;
  if (!result) return waiting(turn, 'check', oneLine(check));
  const output = oneLine(result.output).slice(-OUTPUT_IN_DETAIL).toWellFormed();
  const detail = `the check \`${oneLine(check)}\` ${result.how}${output && `: ${output}`}`;
  return failed(turn, 'check', detail, result.at);
}

function circumstancesOf(
  { clock, profiles, store }: Sender,
  { message, latest }: History,
  agent: Circumstances['agent'],
): Circumstances {
  const input = profiles.of(message.kind)?.input;
  return {
    now: clock.now(),
    isPaused: store.pause.current() !== undefined,
    agent,
    mayComeBack: store.started.mayComeBack(message.socket, message.recipient),
    canCompact: input?.compact !== undefined,
    canInterrupt: Boolean(input?.interruptKeys.length) && !isTrackedKey(latest.agent),
  };
}

function storeAnswer(messages: Messages, history: History): StoredAnswer {
  const parts = closingWords(history);
  const { text, isCut } = cutAnswer(joinAnswers(messages, parts));
  return {
    digest: messages.storeText(text),
    source: parts.some(({ source }) => source === 'screen') ? 'screen' : 'transcript',
    isCut: isCut || parts.some((part) => part.isCut),
    endsWithQuestion: parts.at(-1)?.endsWithQuestion ?? false,
  };
}

function hasTurn({ options, progress }: Message): boolean {
  return progress.status === 'delivered' && options.purpose !== 'compact';
}

/** A shell that has stalled in the background may be a watcher that never ends. Only a check can tell. */
function mayBeDone({ outcome, stall }: Standing): boolean {
  return outcome === 'answered' || stall === 'background';
}

function resultFor({ checks }: Work, id: string, { outcome }: Standing): CheckResult | undefined {
  return checks.find(({ of, isEarly }) => of === id && isEarly === (outcome !== 'answered'));
}

function waiting(turn: Standing, waitsFor: 'check' | 'recovery', outcomeDetail: string): Standing {
  return { ...turn, outcome: 'working', outcomeDetail, waitsFor, failure: null, stall: null, answer: null };
}

function failed(turn: Standing, failure: FailureKind, detail: string, at: number): Standing {
  return { ...turn, outcome: 'failed', failure, outcomeDetail: detail, outcomeAt: at };
}
