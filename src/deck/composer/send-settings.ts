import { describeTime, type MailOptions, readTimes, whyDueTooSoon } from '../../delivery/request.ts';
import { oneLine } from '../../system/text.ts';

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
  check: string;
  /** Null leaves it to the config. */
  recover: boolean | null;
}

const TIME_FIELDS = ['at', 'due'] as const;
export const TEXT_FIELDS = ['at', 'due', 'check'] as const;
export type TextField = (typeof TEXT_FIELDS)[number];

export const NO_SETTINGS: SendSettings = {
  at: '',
  due: '',
  after: [],
  slash: false,
  check: '',
  recover: null,
};

/** From a saved draft, which may be older than these settings, or damaged. */
export function parseSettings(saved: Partial<Record<keyof SendSettings, unknown>> | undefined): SendSettings {
  const text = (value: unknown): string => (typeof value === 'string' ? value : '');
  const after = Array.isArray(saved?.after) ? saved.after : [];
  return {
    at: text(saved?.at),
    due: text(saved?.due),
    after: after.filter((each) => typeof each?.id === 'string' && typeof each.to === 'string'),
    slash: saved?.slash === true,
    check: text(saved?.check),
    recover: typeof saved?.recover === 'boolean' ? saved.recover : null,
  };
}

export function isScheduled({ at, after }: SendSettings): boolean {
  return at !== '' || after.length > 0;
}

/** What is wrong with the times, and in which field. */
export function faultIn(settings: SendSettings, now: number): { field: TextField; text: string } | undefined {
  const times = readTimes(settings, now);
  const field = TIME_FIELDS.find((each) => settings[each] !== '' && times[each] === undefined);
  if (field) {
    const typed = oneLine(settings[field].slice(0, 30));
    return { field, text: `"${typed}" is not a time. Write a time such as 06:00, or a duration such as 2h.` };
  }
  const text = whyDueTooSoon(times, now);
  return text ? { field: 'due', text } : undefined;
}

export function optionsFor(settings: SendSettings, now: number): MailOptions {
  const { after, slash, check, recover } = settings;
  const { at, due } = readTimes(settings, now);
  return {
    ...(at && { at }),
    ...(due && { due }),
    ...(after.length > 0 && { after: after.map(({ id }) => id) }),
    ...(slash && { slash }),
    ...(check && { check }),
    ...(recover !== null && { recover }),
  };
}

/** One line for the composer. Empty for a message with no settings. */
export function describeSettings(settings: SendSettings, now: number): string {
  const { after, check, recover } = settings;
  const { at, due } = readTimes(settings, now);
  const names = [...new Set(after.map(({ to }) => to))];
  const ids = after.map(({ id }) => id).join(', ');
  const waits = [
    at && `at ${describeTime(at, now)}`,
    ids && `after ${names.join(', ')} ${names.length > 1 ? 'have' : 'has'} answered ${ids}`,
  ].filter(Boolean);
  return [
    waits.length > 0 && `goes ${waits.join(' and ')}`,
    due && `due by ${describeTime(due, now)}`,
    recover !== null && `recovery ${recover ? 'on' : 'off'}`,
    check && `checked by ${oneLine(check)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}
