import { setTimeout } from 'node:timers/promises';

/** Time as a send uses it, so that the model check can run one on virtual time. */
export interface Clock {
  now(): number;
  sleep(ms: number): Promise<void>;
}

export const systemClock: Clock = { now: () => Date.now(), sleep: (ms) => setTimeout(ms) };
