import { setTimeout } from 'node:timers/promises';
import parseUnits from 'parse-duration';

const TIME_OF_DAY = /^([01]?\d|2[0-3]):([0-5]\d)$/;
const UNITS = Object.entries({ d: 86_400_000, h: 3_600_000, m: 60_000 });

/** The largest unit alone, for columns: `0.3s`, `40s`, `20m`, `2h`. */
export function formatAge(ms: number, { tenths = false }: { tenths?: boolean } = {}): string {
  if (tenths && ms < 9950) return `${(Math.max(ms, 0) / 1000).toFixed(1)}s`;
  const [unit, length] = UNITS.find(([, each]) => ms >= each) ?? ['s', 1000];
  return `${Math.max(Math.floor(ms / length), 0)}${unit}`;
}

/** Local time as `10:41`, or `10:41:07`. */
export function formatClock(at: number, { seconds = false }: { seconds?: boolean } = {}): string {
  const date = new Date(at);
  const parts = [date.getHours(), date.getMinutes(), ...(seconds ? [date.getSeconds()] : [])];
  return parts.map((part) => String(part).padStart(2, '0')).join(':');
}

/** With its date, where that is more than a day from `now`. */
export function formatTime(at: number, now: number = Date.now()): string {
  const isNear = Math.abs(at - now) < 24 * 3_600_000;
  return isNear ? formatClock(at) : `${new Date(at).toDateString()} ${formatClock(at)}`;
}

/** Milliseconds. A bare number counts seconds. */
export function parseDuration(text: string): number | undefined {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text) * 1000;
  // The library skips what it does not understand, which would read "5 mintues" as nothing.
  const parts = /^(\d+(\.\d+)?\s*[a-z]+\s*)+$/i.test(text) ? (text.match(/[\d.]+\s*[a-z]+/gi) ?? []) : [];
  const lengths = parts.map((part) => parseUnits(part));
  return lengths.length === 0 || lengths.includes(null)
    ? undefined
    : lengths.reduce<number>((sum, length) => sum + Number(length), 0);
}

/** The next time that the local clock reads `06:00`, or the end of a duration. A bare number could be either. */
export function parseDeadline(text: string, now: number): number | undefined {
  const clock = TIME_OF_DAY.exec(text);
  if (!clock) {
    const ms = /[a-z]/i.test(text) ? parseDuration(text) : undefined;
    return ms === undefined || Number.isNaN(new Date(now + ms).getTime()) ? undefined : now + ms;
  }
  const date = new Date(now);
  if (date.setHours(Number(clock[1]), Number(clock[2]), 0, 0) <= now) date.setDate(date.getDate() + 1);
  return date.getTime();
}

/** The last time that the local clock read `06:00`, or the start of a duration that ends now. */
export function parseSince(text: string, now: number): number | undefined {
  const clock = TIME_OF_DAY.exec(text);
  if (!clock) {
    const ms = parseDuration(text);
    return ms === undefined ? undefined : Math.max(now - ms, 0);
  }
  const date = new Date(now);
  if (date.setHours(Number(clock[1]), Number(clock[2]), 0, 0) > now) date.setDate(date.getDate() - 1);
  return date.getTime();
}

/** Milliseconds on the machine's monotonic clock, which all its processes share. Time spans are measured on it. */
export type Tick = number;

/** One moment on both clocks. */
export interface Moment {
  at: number;
  tick: Tick;
}

/** Time as a send uses it, so that the model check can run one on virtual time. */
export interface Clock {
  /** The time of day, in milliseconds since the epoch. It can step back. */
  now(): number;
  tick(): Tick;
  sleep(ms: number): Promise<void>;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  tick: () => Number(process.hrtime.bigint()) / 1e6,
  sleep: (ms) => setTimeout(ms),
};

export function momentOn(clock: Clock): Moment {
  return { at: clock.now(), tick: clock.tick() };
}

/** Waits, unless the signal comes first. Resolves to false if it did. */
export function pause(ms: number, signal: AbortSignal | undefined): Promise<boolean> {
  return setTimeout(ms, true, { signal }).catch((error) => (signal?.aborted ? false : Promise.reject(error)));
}
