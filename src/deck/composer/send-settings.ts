import type { SendOptions } from '../../api/send.ts';
import { oneLine } from '../../system/ansi/plain.ts';
import { formatAge, formatClock, parseDeadline } from '../../system/time.ts';

/** A message that another is to follow. Its recipient is kept to say "after docs has answered". */
export interface Earlier {
  id: string;
  to: string;
}

/** How one message is to go. Times stay as they were typed, so that `2h` counts from the send, as in the CLI. */
export interface SendSettings {
  at: string;
  due: string;
  after: Earlier[];
  slash: boolean;
}

export const TIME_FIELDS = ['at', 'due'] as const;
export type TimeField = (typeof TIME_FIELDS)[number];

export const NO_SETTINGS: SendSettings = { at: '', due: '', after: [], slash: false };

/** From a saved draft, which may be older than these settings, or damaged. */
export function parseSettings(saved: Partial<Record<keyof SendSettings, unknown>> | undefined): SendSettings {
  const text = (value: unknown): string => (typeof value === 'string' ? value : '');
  const after = Array.isArray(saved?.after) ? saved.after : [];
  return {
    at: text(saved?.at),
    due: text(saved?.due),
    after: after.filter((each) => typeof each?.id === 'string' && typeof each.to === 'string'),
    slash: saved?.slash === true,
  };
}

export function isScheduled({ at, after }: SendSettings): boolean {
  return at !== '' || after.length > 0;
}

/** As in "06:00 tomorrow". A time of day that has just passed means tomorrow's, which must not come as a surprise. */
function describeTime(at: number, now: number): string {
  const day = (time: number): string => new Date(time).toDateString();
  if (day(at) === day(now)) return formatClock(at);
  const tomorrow = new Date(now).setDate(new Date(now).getDate() + 1);
  return `${formatClock(at)} ${day(at) === day(tomorrow) ? 'tomorrow' : `on ${day(at)}`}`;
}

/** What is wrong with the times, and in which field. */
export function faultIn(settings: SendSettings, now: number): { field: TimeField; text: string } | undefined {
  const field = TIME_FIELDS.find(
    (each) => settings[each] !== '' && parseDeadline(settings[each], now) === undefined,
  );
  if (field) {
    const typed = oneLine(settings[field].slice(0, 30));
    return { field, text: `"${typed}" is not a time. Write a time such as 06:00, or a duration such as 2h.` };
  }
  const { at, due } = optionsFor(settings, now);
  if (at === undefined || due === undefined || due > at) return undefined;
  const text = `It would be due at ${describeTime(due, now)}, but goes only at ${describeTime(at, now)}. Set a later due time.`;
  return { field: 'due', text };
}

export function optionsFor(
  { at, due, after, slash }: SendSettings,
  now: number,
): Pick<SendOptions, 'at' | 'due' | 'after' | 'slash'> {
  return {
    ...(at && { at: parseDeadline(at, now) }),
    ...(due && { due: parseDeadline(due, now) }),
    ...(after.length > 0 && { after: after.map(({ id }) => id) }),
    ...(slash && { slash }),
  };
}

/** As in "06:00 tomorrow, in 7h". Undefined for what is not a time. */
export function describeTyped(typed: string, now: number): string | undefined {
  const at = parseDeadline(typed, now);
  return at === undefined ? undefined : `${describeTime(at, now)}, in ${formatAge(at - now)}`;
}

/** One line for the composer. Empty for a message that goes at once and is never due. */
export function describeSettings({ at, due, after }: SendSettings, now: number): string {
  const time = (typed: string): string => describeTime(parseDeadline(typed, now) ?? now, now);
  const names = [...new Set(after.map(({ to }) => to))];
  const ids = after.map(({ id }) => id).join(', ');
  const waits = [
    at && `at ${time(at)}`,
    ids && `after ${names.join(', ')} ${names.length > 1 ? 'have' : 'has'} answered ${ids}`,
  ].filter(Boolean);
  return [waits.length > 0 && `goes ${waits.join(' and ')}`, due && `due by ${time(due)}`]
    .filter(Boolean)
    .join(' · ');
}
