import { setTimeout as sleep } from 'node:timers/promises';
import { until as untilSeen } from '../rig/until.ts';

/** opencode takes 10 s of CPU to draw its box, and 7 more in its first turn. A busy machine multiplies that. */
export const LIMIT_MS = 120_000;

/** For an `expect.poll` that starts readback at each look. */
export const SELDOM = { interval: 400 };

/** The rig's `until`, but it looks less often as time passes, which leaves the CPU to the agent. */
export function until<T>(
  what: Parameters<typeof untilSeen>[0],
  look: () => T | Promise<T>,
  timeoutMs = LIMIT_MS,
) {
  const start = Date.now();
  async function lookOrPause() {
    const seen = await look();
    if (!seen) await sleep(Math.min(400, (Date.now() - start) / 4));
    return seen;
  }
  return untilSeen(what, lookOrPause, timeoutMs);
}
