import type { Value } from './database.ts';

// The log: what it says of each message, and how it is searched.

/** One step of a message's timeline. */
export interface TimelineEvent {
  at: number;
  kind: string;
  detail: string;
}

/** Mail belongs to them if it was recorded under a name that fits, or for one of the keys. */
export interface Addressees {
  isNamed(recipient: string): boolean;
  keys: string[];
}

export interface LogFilter {
  to?: Addressees | undefined;
  sender?: string | undefined;
  status?: string | undefined;
  since?: number | undefined;
  /** Plain text, in any case, anywhere in the message or its answer. */
  grep?: string | undefined;
  limit?: number | undefined;
}

/** The filter as SQL, but for `limit`. `recipients` gives every name that mail was recorded under. */
export function conditionFor(
  { to, sender, status, since, grep }: LogFilter,
  recipients: () => string[],
): { where: string; values: Value[] } {
  const among = 'IN (SELECT value FROM json_each(?))';
  const addresses = to && [recipients().filter(to.isNamed), to.keys].map((list) => JSON.stringify(list));
  const tests: [string, ...(Value | undefined)[]][] = [
    [`(recipient ${among} OR agent ${among})`, ...(addresses ?? [])],
    ['sender = ?', sender],
    ['status = ?', status],
    ['(updatedAt >= ? OR outcomeAt >= ?)', since, since],
    ['EXISTS (SELECT 1 FROM texts WHERE digest IN (body, answer) AND holds(text, ?))', grep],
  ];
  const given = tests.filter(([, value]) => value !== undefined);
  return {
    where: ['1', ...given.map(([test]) => test)].join(' AND '),
    values: given.flatMap(([, ...each]) => each as Value[]),
  };
}
