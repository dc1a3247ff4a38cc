import { setTimeout } from 'node:timers/promises';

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
