import { formatAge } from '../time.ts';
import type { Message } from './message.ts';
import { EXPIRY_MS } from './waiting.ts';
import { describe } from './wording.ts';

export type AlarmCause = 'overdue' | 'deadline' | 'expired' | 'unconfirmed' | 'stranded';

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
  stranded: () => 'is stranded, since its tmux server has gone',
};

/** Every alarm that an open message has earned by now. */
export function alarmsDue(
  { progress, createdAt, options }: Message,
  now: number,
  overdueMs: number,
): AlarmCause[] {
  const due: [AlarmCause, boolean][] = [
    ['unconfirmed', progress.status === 'unconfirmed'],
    ['overdue', now - createdAt >= overdueMs],
    ['deadline', now >= (options.deadline ?? Infinity)],
    ['expired', now - createdAt >= EXPIRY_MS],
  ];
  return due.filter(([, isDue]) => isDue).map(([cause]) => cause);
}

export function alarmFor(message: Message, cause: AlarmCause, at: number): Alarm {
  const { id, recipient, createdAt } = message;
  const detail = `${id} to ${recipient} ${HEADLINES[cause](formatAge(at - createdAt))}: ${describe(message)}`;
  return { id, cause, to: recipient, detail, at };
}
