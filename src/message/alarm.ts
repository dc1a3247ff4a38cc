import { formatAge } from '../time.ts';
import type { Message } from './message.ts';
import { reasonOf } from './progress.ts';
import { hasExpired, waitingSince } from './waiting.ts';
import { describe } from './wording.ts';

export type AlarmCause =
  'overdue' | 'deadline' | 'expired' | 'unconfirmed' | 'stranded' | 'refused' | 'leftover' | 'failed';

/** Something went wrong with a message, and a person has yet to say that they know. */
export interface Alarm {
  /** The message's id. */
  id: string;
  cause: AlarmCause;
  to: string;
  /** The whole of it in one sentence. */
  detail: string;
  at: number;
}

const HEADLINES: Record<AlarmCause, (age: string) => string> = {
  overdue: (age) => `is still undelivered after ${age}`,
  deadline: () => 'has missed its deadline',
  expired: (age) => `has expired after ${age}, and the courier has given up`,
  unconfirmed: () => 'is unconfirmed',
  refused: () => 'was refused',
  leftover: () => 'is stuck in the box',
  failed: () => 'arrived, but its turn failed',
  stranded: () => 'is stranded, since its tmux server has gone',
};

/** Every alarm that a message has earned by now. */
export function alarmsDue(message: Message, now: number, overdueMs: number): AlarmCause[] {
  const { progress, options } = message;
  if (progress.status === 'delivered') return progress.outcome === 'failed' ? ['failed'] : [];
  const due: [AlarmCause, boolean][] = [
    ['unconfirmed', progress.status === 'unconfirmed'],
    ['refused', reasonOf(progress) === 'refused'],
    ['leftover', reasonOf(progress) === 'clipped'],
    ['overdue', now - (waitingSince(message) ?? now) >= overdueMs],
    ['deadline', now >= (options.deadline ?? Infinity)],
    ['expired', hasExpired(message, now)],
  ];
  return due.filter(([, isDue]) => isDue).map(([cause]) => cause);
}

export function alarmFor(message: Message, cause: AlarmCause, at: number): Alarm {
  const { id, recipient, createdAt, progress } = message;
  const why = (progress.status === 'delivered' && progress.outcomeDetail) || describe(message);
  const detail = `${id} to ${recipient} ${HEADLINES[cause](formatAge(at - (waitingSince(message) ?? createdAt)))}: ${why}`;
  return { id, cause, to: recipient, detail, at };
}
