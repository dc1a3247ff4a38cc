import type { Message } from '../delivery/message.ts';
import { isOpen, outcomeOf, reasonOf } from '../delivery/progress.ts';
import { hasExpired, isPastUntil, waitingSince } from '../delivery/waiting.ts';
import { describe, describeCause, describeOutcome } from '../delivery/wording.ts';
import type { Alarm, AlarmCause, Alarms } from '../ledger/alarms.ts';
import { isMending, type Patience } from '../plans/faults.ts';
import { formatAge, formatClock } from '../system/time.ts';

const HEADLINES: Record<AlarmCause, (age: string, message: Message, now: number) => string> = {
  overdue: (age) => `is still undelivered after ${age}`,
  deadline: () => 'has missed its deadline',
  expired: (age, message, now) =>
    isPastUntil(message, now)
      ? `was not typed by its --until ${formatClock(message.options.until ?? now)}`
      : `has expired after ${age}, and the courier has given up`,
  unconfirmed: () => 'is unconfirmed',
  refused: () => 'was refused',
  leftover: () => 'is stuck in the box',
  failed: () => 'arrived, but its turn failed',
  unfinished: () => 'arrived, but its work was left unfinished',
  stalled: () => 'arrived, but its work has stalled',
  blocked: (age) => `arrived, but its turn has waited at a dialog for ${age}`,
  due: (_, { options }) => `was not answered by ${formatClock(options.due ?? 0)}`,
  rounds: () => 'has led to too many rounds of report-backs, and gets no more',
  held: () => 'is held',
  'plan-stuck': (_, { options }) => `keeps the plan ${options.plan?.name ?? 'behind it'} from going on`,
  stranded: () => 'is stranded, since its tmux server has gone',
};

/** Every alarm that a message has earned by now. */
export function alarmsDue(message: Message, now: number, { overdueMs, blockedMs }: Patience): AlarmCause[] {
  const { progress, options } = message;
  const hasMissedDue = mayMissDue(message) && now >= (options.due ?? Infinity);
  const isAtDialog = outcomeOf(progress) === 'blocked' && !isMending(message);
  if (progress.status === 'cancelled' || isSpokenFor(message)) return [];
  if (progress.status === 'delivered')
    return causesAmong([
      ['failed', progress.outcome === 'failed'],
      ['unfinished', isLeftUnfinished(message)],
      ['stalled', Boolean(progress.stall) && !isMending(message)],
      ['blocked', isAtDialog && now - progress.outcomeAt >= blockedMs],
      ['due', hasMissedDue],
    ]);
  return causesAmong([
    // Cline shows nothing of its compact command. Recovery goes on, and its next follow-up tells whether that worked.
    ['unconfirmed', progress.status === 'unconfirmed' && options.purpose !== 'compact'],
    ['refused', reasonOf(progress) === 'refused'],
    ['leftover', reasonOf(progress) === 'clipped'],
    ['overdue', now - (waitingSince(message) ?? now) >= overdueMs],
    ['deadline', now >= (options.deadline ?? Infinity)],
    ['expired', hasExpired(message, now)],
    ['held', reasonOf(progress) === 'held'],
    ['due', hasMissedDue],
  ]);
}

/** The alarms that a message raises, now or later, even if nothing more happens to it. */
export function alarmsAhead(message: Message, now: number): AlarmCause[] {
  const { progress, options } = message;
  const isHeld = reasonOf(progress) === 'held';
  if (isSpokenFor(message)) return [];
  return causesAmong([
    ['failed', outcomeOf(progress) === 'failed'],
    ['unfinished', isLeftUnfinished(message)],
    ['expired', isOpen(progress.status) && hasExpired(message, now)],
    ['held', isHeld],
    ['deadline', isHeld && options.deadline !== undefined],
    ['due', mayMissDue(message)],
  ]);
}

/** For an alarm that can come again, as at a later dialog or after a resume: when its present occasion began. */
export function occasionOf({ progress }: Message, cause: AlarmCause): number | undefined {
  if (cause === 'plan-stuck') return Date.now();
  if (progress.status !== 'delivered') return undefined;
  if (cause === 'stalled') return progress.progressAt ?? progress.outcomeAt;
  return ['blocked', 'failed', 'unfinished'].includes(cause) ? progress.outcomeAt : undefined;
}

export function isNews(alarms: Alarms, message: Message, cause: AlarmCause): boolean {
  const since = occasionOf(message, cause);
  if (since === undefined) return !alarms.has(message.id, cause);
  return (alarms.raisedAt(message.id, cause) ?? -Infinity) < since;
}

export function alarmFor(message: Message, cause: AlarmCause, at: number): Alarm {
  const { id, recipient, createdAt, progress } = message;
  const since = progress.status === 'delivered' ? progress.outcomeAt : (waitingSince(message) ?? createdAt);
  const headline = `${id} to ${recipient} ${HEADLINES[cause](formatAge(at - since), message, at)}`;
  const why = explain(message, cause);
  const detail = why ? `${headline}: ${why}` : headline;
  // After the clock has stepped back, an alarm that seemed older than its occasion would be raised again.
  return { id, cause, to: recipient, detail, at: Math.max(at, occasionOf(message, cause) ?? at) };
}

/** What the headline leaves unsaid. */
function explain(message: Message, cause: AlarmCause): string | null {
  const { progress } = message;
  if (progress.status !== 'delivered')
    return (cause === 'held' && describeCause(message)) || describe(message);
  if (cause === 'rounds') return null;
  if (cause === 'stranded') return 'it arrived, but nobody can follow its turn';
  if (cause === 'stalled' || cause === 'unfinished') return describeOutcome(message);
  if (cause !== 'due') return progress.outcomeDetail;
  return progress.outcome === 'answered'
    ? `the answer came at ${formatClock(progress.outcomeAt)}`
    : describeOutcome(message);
}

/** Once a follow-up has arrived, the message that it continues shows how it goes. */
export function isSpokenFor({ progress, options }: Message): boolean {
  return progress.status === 'delivered' && options.continues !== undefined;
}

/** Its sender asked for recovery, which mends neither of these. */
function isLeftUnfinished({ progress, options }: Message): boolean {
  const outcome = outcomeOf(progress);
  return Boolean(options.recover) && (outcome === 'interrupted' || outcome === 'unknown');
}

/** A failed turn has an alarm of its own, and nobody waits for the answer to a cancelled message. */
function mayMissDue({ progress, options: { due } }: Message): boolean {
  if (due === undefined || progress.status === 'cancelled') return false;
  if (progress.status !== 'delivered') return !progress.remote?.withdrawn;
  return progress.outcome === 'answered' ? progress.outcomeAt > due : progress.outcome !== 'failed';
}

function causesAmong(tests: [AlarmCause, boolean][]): AlarmCause[] {
  return tests.filter(([, isMet]) => isMet).map(([cause]) => cause);
}
