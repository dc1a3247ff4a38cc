import type { Message } from '../delivery/message.ts';
import { isOpen, outcomeOf, reasonOf } from '../delivery/progress.ts';
import { hasExpired, waitingSince } from '../delivery/waiting.ts';
import { describe, describeCause, describeOutcome } from '../delivery/wording.ts';
import type { Alarm, AlarmCause } from '../ledger/alarms.ts';
import { formatAge, formatClock } from '../system/time.ts';

const HEADLINES: Record<AlarmCause, (age: string, message: Message) => string> = {
  overdue: (age) => `is still undelivered after ${age}`,
  deadline: () => 'has missed its deadline',
  expired: (age) => `has expired after ${age}, and the courier has given up`,
  unconfirmed: () => 'is unconfirmed',
  refused: () => 'was refused',
  leftover: () => 'is stuck in the box',
  failed: () => 'arrived, but its turn failed',
  blocked: (age) => `arrived, but its turn has waited at a dialog for ${age}`,
  due: (_, { options }) => `was not answered by ${formatClock(options.due ?? 0)}`,
  held: () => 'is held',
  stranded: () => 'is stranded, since its tmux server has gone',
};

/** How long a message may stay undelivered, and its turn at a dialog, before that raises an alarm. */
export interface Patience {
  overdueMs: number;
  blockedMs: number;
}

/** Every alarm that a message has earned by now. */
export function alarmsDue(message: Message, now: number, { overdueMs, blockedMs }: Patience): AlarmCause[] {
  const { progress, options } = message;
  const hasMissedDue = mayMissDue(message) && now >= (options.due ?? Infinity);
  if (progress.status === 'cancelled') return [];
  if (progress.status === 'delivered')
    return causesAmong([
      ['failed', progress.outcome === 'failed'],
      ['blocked', progress.outcome === 'blocked' && now - progress.outcomeAt >= blockedMs],
      ['due', hasMissedDue],
    ]);
  return causesAmong([
    ['unconfirmed', progress.status === 'unconfirmed'],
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
  return causesAmong([
    ['failed', outcomeOf(progress) === 'failed'],
    ['expired', isOpen(progress.status) && hasExpired(message, now)],
    ['held', isHeld],
    ['deadline', isHeld && options.deadline !== undefined],
    ['due', mayMissDue(message)],
  ]);
}

export function alarmFor(message: Message, cause: AlarmCause, at: number): Alarm {
  const { id, recipient, createdAt, progress } = message;
  const since = progress.status === 'delivered' ? progress.outcomeAt : (waitingSince(message) ?? createdAt);
  const headline = `${id} to ${recipient} ${HEADLINES[cause](formatAge(at - since), message)}`;
  const why = explain(message, cause);
  return { id, cause, to: recipient, detail: why ? `${headline}: ${why}` : headline, at };
}

/** What the headline leaves unsaid. */
function explain(message: Message, cause: AlarmCause): string | null {
  const { progress } = message;
  if (progress.status !== 'delivered')
    return (cause === 'held' && describeCause(message)) || describe(message);
  if (cause === 'stranded') return 'it arrived, but nobody can follow its turn';
  if (cause !== 'due') return progress.outcomeDetail;
  return progress.outcome === 'answered'
    ? `the answer came at ${formatClock(progress.outcomeAt)}`
    : describeOutcome(message);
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
