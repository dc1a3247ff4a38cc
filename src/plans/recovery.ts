import type { Message, Purpose } from '../delivery/message.ts';
import { isOnItsWay, isOpen, outcomeOf, reasonOf, type Standing, type Work } from '../delivery/progress.ts';
import { hasExpired } from '../delivery/waiting.ts';
import { ownTurnOf } from '../delivery/work.ts';
import type { Agent } from '../fleet/agent.ts';
import { RECORD_LAG_MS } from '../fleet/turns/start.ts';
import { isUnderWay } from '../turns/turn.ts';

// The policy of `--recover`: one pure function of what is stored, the agent's state and the time.

const MINUTE = 60_000;
/** Time for an agent to put a cut prompt back in its box, or to try again unannounced. */
const SOON = 2000;
export const MAX_FOLLOW_UPS = 8;
const MAX_RECOVERY_MS = 24 * 60 * MINUTE;
/** For a usage limit that states no reset. */
const UNSTATED_LIMIT_MS = 30 * MINUTE;
/** Claude goes on by itself up to two minutes after a reset. */
const OWN_RESUME_MS = 3 * MINUTE;
/** Time for the evidence of a follow-up whose sender died, if it went in after all. */
const EVIDENCE_MS = 10_000;

/** For each fault that can pass, the wait before each of its follow-ups. There are no more than it has waits. */
export const WAITS: Partial<Record<Purpose, number[]>> = {
  'usage-limit': Array(MAX_FOLLOW_UPS).fill(MINUTE / 2),
  transient: [MINUTE / 2, 2 * MINUTE, 8 * MINUTE, 30 * MINUTE],
  cut: [SOON],
  empty: [SOON],
  question: [SOON],
  context: Array(MAX_FOLLOW_UPS).fill(SOON),
  check: [0, 0],
  exited: [SOON, SOON],
  stall: [SOON],
};

/** All that is stored of a message's work. */
export interface History {
  message: Message;
  work: Work;
  /** Oldest first, whatever became of them. */
  followUps: Message[];
  /** The message whose turn was the latest. A compact command has none that counts. */
  latest: Message;
  /** How that turn stands, once its check is counted in. */
  ending: Standing;
  /** The same before its check: only its delegates are counted in. */
  turn: Standing;
  reportBacks: Message[];
}

export interface Circumstances {
  now: number;
  isPaused: boolean;
  /** Undefined for a process that has not just looked, which therefore takes no step at the pane. */
  agent?: SeenAgent | 'gone' | undefined;
  /** readback started the agent, and restarts it after a crash. */
  mayComeBack: boolean;
  canCompact: boolean;
  /** Its profile has a key for that, and its pane is not a tracked one. */
  canInterrupt: boolean;
}

interface SeenAgent extends Pick<Agent, 'state' | 'since'> {
  /** It says that it will go on by itself after its usage limit. */
  resumesItself: boolean;
  /** The message whose text waits unsent in its box. */
  unsentId: string | null;
  /** A person has given it a prompt since the latest turn. */
  wasPrompted: boolean;
  /** It is plainly busy, with nothing in its box or its queue that an interrupt could harm. */
  isClear: boolean;
}

/** Why recovery has ended with the work unfinished. */
export type Limit = NonNullable<Work['calledOff']> | 'cap' | 'day' | 'until' | 'gone' | 'no-compact';

export type Step =
  /** There is nothing to mend, or nothing that readback may mend. */
  | { do: 'nothing' }
  | { do: 'give-up'; limit: Limit }
  /** `until` is null where it waits for something other than a time. */
  | { do: 'wait'; until: number | null }
  | { do: 'interrupt' }
  | { do: 'follow-up'; purpose: Purpose }
  /** Its sender died with the key still to press. */
  | { do: 'submit'; id: string }
  | { do: 'withdraw'; id: string }
  | { do: 'call-off' };

const NOTHING: Step = { do: 'nothing' };
const WAIT: Step = { do: 'wait', until: null };

interface Situation extends History, Circumstances {
  fault: Purpose;
  /** When its next follow-up may go. */
  dueAt: number;
  seen: SeenAgent | undefined;
}

/** A guard holds a remedy back by returning what to do instead. The first that objects decides. */
type Guard = (situation: Situation) => Step | false | undefined;

export const POLICY: Record<'beforeAnyStep' | 'beforeInterrupt' | 'beforeFollowUp', Record<string, Guard>> = {
  beforeAnyStep: {
    unwanted: (s) => !(s.message.options.recover && WAITS[s.fault]) && NOTHING,
    staysGone: (s) => s.fault === 'exited' && !s.mayComeBack && NOTHING,
    calledOff: ({ work }) => work.calledOff && giveUp(work.calledOff),
    faultCap: (s) => s.dueAt === Infinity && giveUp('cap'),
    totalCap: (s) =>
      s.followUps.filter(({ progress }) => !isOpen(progress.status)).length >= MAX_FOLLOW_UPS &&
      giveUp('cap'),
    until: (s) => Math.max(s.now, s.dueAt) >= (s.message.options.until ?? Infinity) && giveUp('until'),
    day: (s) => Math.max(s.now, s.dueAt) - s.work.turn.outcomeAt >= MAX_RECOVERY_MS && giveUp('day'),
    gone: (s) => s.agent === 'gone' && !s.mayComeBack && giveUp('gone'),
    noCompact: (s) => s.fault === 'context' && !s.canCompact && giveUp('no-compact'),
  },
  beforeInterrupt: {
    paused: (s) => s.isPaused && NOTHING,
    noKey: (s) => !s.canInterrupt && NOTHING,
    // One that was begun by a courier that died is made again: it presses only on a turn that still runs.
    once: ({ work: { interrupt }, latest }) =>
      interrupt &&
      interrupt.stage !== 'put-off' &&
      (interrupt.of !== latest.id || interrupt.stage !== 'begun') &&
      NOTHING,
    // The alarm stands meanwhile, since a draft may stay all night.
    putOff: ({ work, seen }) => work.interrupt?.stage === 'put-off' && !seen?.isClear && NOTHING,
  },
  // A draft or a dialog is left to the guards of the send.
  beforeFollowUp: {
    prompted: (s) => s.seen?.wasPrompted && { do: 'call-off' },
    notDue: (s) => s.now < s.dueAt && { do: 'wait', until: s.dueAt },
    paused: (s) => s.isPaused && WAIT,
    // It may be going on by itself.
    busy: ({ seen }) => (seen?.state === 'busy' || seen?.state === 'starting') && WAIT,
    // It may have done so and finished, with the records of that still to be written.
    justRested: ({ seen, ending, now }) =>
      seen && seen.since > ending.outcomeAt + SOON && Math.abs(now - seen.since) < RECORD_LAG_MS && WAIT,
  },
};

export function nextRemedy(history: History, circumstances: Circumstances): Step {
  const step = remedyFor(history, circumstances);
  const last = history.followUps.at(-1);
  if (last && isOpen(last.progress.status)) return whileUndelivered(last, step, history, circumstances);
  const isCompacting = last?.options.purpose === 'compact' && isUnderWay(outcomeOf(last.progress));
  return isCompacting && step.do === 'follow-up' ? WAIT : step;
}

/** What has gone wrong with the latest turn, if anything has. */
export function faultOf(history: History): Purpose | undefined {
  const { work, latest, ending, turn } = history;
  const { outcome, failure, waitsFor, stall } = ending;
  // The turn of a report-back has had its own recovery.
  if (turn.failure && !ownTurnOf(latest)?.failure) return 'other';
  if (failure === 'check') return work.checks.at(-1)?.verdict === 'unusable' ? 'other' : 'check';
  if (outcome === 'answered' || waitsFor === 'check' || failure === 'question') return failure ?? undefined;
  // Agents record our interrupt as an interrupt, as an error, or not at all.
  if (stall === 'model' || (hasInterrupted(history) && !isUnderWay(outcome))) return 'stall';
  if (isUnderWay(outcome)) return waitsFor === 'usage-limit' ? 'usage-limit' : undefined;
  return failure ?? 'other';
}

/** Whether readback's own key has stopped the latest turn, or may have. */
export function hasInterrupted({ work: { interrupt }, latest }: History): boolean {
  return interrupt?.of === latest.id && (interrupt.stage === 'begun' || interrupt.stage === 'stopped');
}

/** The next step, were no follow-up on its way. */
function remedyFor(history: History, circumstances: Circumstances): Step {
  const fault = faultOf(history);
  if (!fault) return NOTHING;
  const dueAt = dueTime(fault, history, circumstances);
  const seen = circumstances.agent === 'gone' ? undefined : circumstances.agent;
  const situation = { ...history, ...circumstances, fault, dueAt, seen };
  const isHung = fault === 'stall' && isUnderWay(history.ending.outcome);
  const guards = [POLICY.beforeAnyStep, isHung ? POLICY.beforeInterrupt : POLICY.beforeFollowUp];
  for (const guard of guards.flatMap(Object.values<Guard>)) {
    const step = guard(situation);
    if (step) return step;
  }
  if (!seen) return WAIT;
  if (isHung) return { do: 'interrupt' };
  return { do: 'follow-up', purpose: fault === 'context' && !hasCompacted(history) ? 'compact' : fault };
}

/** Infinity once the fault has had all of its follow-ups. */
function dueTime(fault: Purpose, { followUps, ending }: History, { agent }: Circumstances): number {
  const made = followUps.filter(
    ({ options, progress }) => options.purpose === fault && progress.status === 'delivered',
  );
  const earliest = ending.outcomeAt + (WAITS[fault]?.[made.length] ?? Infinity);
  if (fault !== 'usage-limit') return earliest;
  const resumesItself = ending.outcome === 'blocked' || (agent !== 'gone' && agent?.resumesItself);
  const reset = ending.resumesAt ?? ending.outcomeAt + UNSTATED_LIMIT_MS;
  return Math.max(earliest, reset + (resumesItself ? OWN_RESUME_MS : 0));
}

function giveUp(limit: Limit): Step {
  return { do: 'give-up', limit };
}

/** A follow-up is recorded and not delivered. `step` is what would happen without it. */
function whileUndelivered(
  followUp: Message,
  step: Step,
  history: History,
  { now, agent }: Circumstances,
): Step {
  const { id, progress, options, updatedAt } = followUp;
  if (isOnItsWay(progress.status)) return WAIT;
  const isWanted =
    options.purpose === 'resume'
      ? faultOf(history) !== undefined && !hasExpired(followUp, now)
      : step.do !== 'nothing' && step.do !== 'give-up';
  if (!progress.paste && !isWanted) return { do: 'withdraw', id };
  if (!isWanted || step.do === 'call-off') return step;
  if (!progress.paste || !agent || agent === 'gone' || step.do !== 'follow-up') return WAIT;
  const isOrphan = reasonOf(progress) === 'sender-died' && now - updatedAt >= EVIDENCE_MS;
  if (agent.unsentId === id) return isOrphan ? { do: 'submit', id } : WAIT;
  // The paste never reached the box. No key was pressed, so another follow-up makes no second copy.
  const isLost = isOrphan && !mayHaveGone(followUp) && agent.state === 'idle';
  // Some agents show nothing of a command. The follow-up after it tells whether it worked.
  return isLost || (options.purpose === 'compact' && mayHaveGone(followUp)) ? { do: 'withdraw', id } : WAIT;
}

/** Whether the compact command has gone since the latest turn. */
export function hasCompacted({ followUps, latest }: History): boolean {
  return followUps
    .slice(followUps.indexOf(latest) + 1)
    .some((each) => each.options.purpose === 'compact' && mayHaveGone(each));
}

/** A key was pressed on it. */
function mayHaveGone({ progress: { paste } }: Message): boolean {
  return paste !== null && paste.awaited?.presses !== 0;
}
