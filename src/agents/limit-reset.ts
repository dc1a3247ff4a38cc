import { orElse } from '../system/errors.ts';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
/** A notice of 4:01pm that is first seen at 4:03 does not mean tomorrow. */
const LATE_MS = 5 * MINUTE_MS;
const UNIT_MS: Record<string, number> = { d: DAY_MS, h: 3_600_000, m: MINUTE_MS, s: 1000 };
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
/** Hours east of UTC. `Intl` knows few of these, and takes PST for a zone with summer time. */
const ZONES: Record<string, number> = {
  ...{ PST: -8, PDT: -7, MST: -7, MDT: -6, CST: -6, CDT: -5, EST: -5, EDT: -4 },
  ...{ BST: 1, CET: 1, CEST: 2, EET: 2, EEST: 3, JST: 9, KST: 9, AEST: 10, AEDT: 11 },
};

const RESET =
  /\b(?:resets?|renews?|(?:try|available) again|retry|until|continu(?:e|ing) automatically)\b(.{1,80})/gi;
const AMOUNT =
  /(\d+(?:\.\d+)?) ?(d(?:ays?)?|h(?:(?:ou)?rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)(?![a-z])/gi;
const DURATION = new RegExp(`^:? (?:in|after) (?:about |~)?((?:${AMOUNT.source}(?:,? and |,? )?)+)`, 'i');
const CLOCK = /(?<![\d:+-])(\d{1,2})(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?(?: ?([ap])\.?m\b)?| ?([ap])\.?m\b)/i;
const MONTH = `(${MONTHS.join('|')})[a-z]*\\.?`;
const MONTH_DAY = new RegExp(`\\b${MONTH} (\\d{1,2})(?:st|nd|rd|th)?\\b(?!:)(?:,? (\\d{4}))?`, 'i');
const DAY_MONTH = new RegExp(`(?<![\\d:])(\\d{1,2}) ${MONTH}(?:,? (\\d{4}))?`, 'i');
const NUMERIC_DATE = /\b(?:(\d{4})-)?(\d\d)-(\d\d)(?=[T ,.]|$)/;
const WEEKDAY = /\b(sun|mon|tue|wed|thu|fri|sat)(?:s|(?:s|nes|rs|ur)?day)?\b/i;

/** Milliseconds east of UTC, at an instant. */
type Zone = (at: number) => number;

/**
 * When a usage limit ends, by the words of its notice: "resets 3pm (Europe/Berlin)", "try again at Jan 5th, 2027
 * 9:10 AM", "in 2 hours 5 minutes". Undefined where they state no time. A reset at 3:00:40 is shown as "3pm", so
 * with no seconds stated, the limit lasts to the end of that minute.
 */
export function resetOf(notice: string, shownAt: number): number | undefined {
  for (const [, words = ''] of notice.replace(/\s+/g, ' ').matchAll(RESET)) {
    const reset = afterDuration(words, shownAt) ?? atTime(words, shownAt);
    if (reset !== undefined) return reset;
  }
  return undefined;
}

function afterDuration(words: string, shownAt: number): number | undefined {
  const stated = DURATION.exec(words)?.[1]?.toLowerCase();
  if (!stated) return undefined;
  const amounts = [...stated.matchAll(AMOUNT)].map(([, count, unit = '']) => ({
    count,
    unit: unit.charAt(0),
  }));
  const length = amounts.reduce((sum, { count, unit }) => sum + Number(count) * Number(UNIT_MS[unit]), 0);
  return shownAt + length + (amounts.some(({ unit }) => unit === 's') ? 0 : MINUTE_MS);
}

function atTime(words: string, shownAt: number): number | undefined {
  const [clock, date] = [clockIn(words), dateIn(words)];
  const weekday = WEEKDAYS.indexOf(WEEKDAY.exec(words)?.[1]?.toLowerCase() ?? '');
  const isTomorrow = /\btomorrow\b/i.test(words);
  if (clock === undefined && !date && weekday < 0 && !isTomorrow) return undefined;
  const zone = zoneIn(words);
  const on = (day: number): number => {
    const wall = day + (clock ?? 0);
    return wall - zone(wall - zone(wall));
  };
  const today = Math.floor((shownAt + zone(shownAt)) / DAY_MS) * DAY_MS;
  if (date) {
    const year = new Date(today).getUTCFullYear();
    const years = date.year ? [date.year] : [year - 1, year, year + 1];
    const distance = (at: number): number => Math.abs(at - shownAt);
    const times = years.map((each) => on(Date.UTC(each, date.month, date.day)));
    return times.sort((a, b) => distance(a) - distance(b))[0];
  }
  const firstDay = today + (isTomorrow ? DAY_MS : -DAY_MS);
  return Array.from({ length: 9 }, (_, days) => firstDay + days * DAY_MS)
    .filter((day) => weekday < 0 || new Date(day).getUTCDay() === weekday)
    .map(on)
    .find((at) => at + LATE_MS > shownAt);
}

/** The end of the stated time, in milliseconds after midnight. */
function clockIn(words: string): number | undefined {
  const [, hour, minute = '0', second = '60', afterMinutes, afterHour] = CLOCK.exec(words) ?? [];
  if (hour === undefined || Number(hour) > 23 || Number(minute) > 59) return undefined;
  const half = (afterMinutes ?? afterHour)?.toLowerCase();
  const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour);
  return (hours * 60 + Number(minute)) * MINUTE_MS + Number(second) * 1000;
}

function dateIn(words: string): { year: number; month: number; day: number } | undefined {
  const named = (name = '', day = '', year = ''): ReturnType<typeof dateIn> => ({
    year: Number(year),
    month: MONTHS.indexOf(name.toLowerCase()),
    day: Number(day),
  });
  const monthFirst = MONTH_DAY.exec(words);
  if (monthFirst) return named(monthFirst[1], monthFirst[2], monthFirst[3]);
  const dayFirst = DAY_MONTH.exec(words);
  if (dayFirst) return named(dayFirst[2], dayFirst[1], dayFirst[3]);
  const [, year = '', month, day] = NUMERIC_DATE.exec(words) ?? [];
  return month ? { year: Number(year), month: Number(month) - 1, day: Number(day) } : undefined;
}

/** With no zone stated, or an unknown one, the agent is taken to keep this machine's time. */
function zoneIn(words: string): Zone {
  const local: Zone = (at) => -new Date(at).getTimezoneOffset() * MINUTE_MS;
  const timeZone = /\(([A-Z][a-z]+(?:\/ ?[\w+-]+)+)\)/.exec(words)?.[1]?.replaceAll(' ', '');
  if (!timeZone) {
    const offset = offsetIn(words);
    return offset === undefined ? local : () => offset;
  }
  const isUnknownZone = (error: unknown): boolean => error instanceof RangeError;
  return orElse(local, isUnknownZone, () => {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
    return (at) => offsetIn(format.format(at)) ?? 0;
  });
}

function offsetIn(words: string): number | undefined {
  const [, sign, hours, minutes = '0'] = /(?:UTC|GMT|:\d\d)([+-])(\d\d?)(?::?(\d\d))?\b/.exec(words) ?? [];
  if (sign) return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * MINUTE_MS;
  if (/\b(UTC|GMT)\b|\dZ\b/.test(words)) return 0;
  const name = words.match(/\b[A-Z]{3,4}\b/g)?.find((word) => word in ZONES);
  return name === undefined ? undefined : Number(ZONES[name]) * 60 * MINUTE_MS;
}
