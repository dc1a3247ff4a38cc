import { setTimeout as sleep } from 'node:timers/promises';
import type { Survey } from '../fleet/fleet.ts';
import { systemClock } from '../system/clock.ts';
import { Failure, isFailure, messageOf, orElse } from '../system/errors.ts';
import type { Courier, Log } from './courier.ts';
import { paceFor } from './pace.ts';

export interface RoundOptions {
  roundMs?: number;
  /** While this is false, rounds are seconds apart. It is still asked every `roundMs`. */
  isUrgent?: () => boolean;
  log?: Log | undefined;
  signal?: AbortSignal;
  /** Asked after each round, and told whether that round found the tmux server gone. */
  isDone?: (isServerGone: boolean) => boolean;
  /** What to do with a round in which another process is the courier. */
  onStandby?: () => Promise<void>;
}

/** Surveys the server and lets the courier act, again and again, whenever it is the one elected. */
export async function runRounds(
  courier: Courier,
  survey: (options?: never) => Promise<Survey>,
  options: RoundOptions,
): Promise<void> {
  const {
    roundMs = 200,
    log = () => {},
    signal,
    isDone = () => false,
    isUrgent = () => true,
    onStandby,
  } = options;
  let lastLine = '';
  let pace = paceFor(0, 0);
  const logChange = (line: string): void => {
    if (line !== lastLine) log(line);
    lastLine = line;
  };

  /** Whether the server has gone. */
  async function round(): Promise<boolean> {
    if (!courier.isElected()) {
      logChange('standing by, behind another courier');
      await onStandby?.();
      return false;
    }
    const seen = await survey().catch((error) => courier.failRound(error));
    logChange(seen.noServer?.message ?? 'on duty');
    pace = paceFor(seen.observations.size, seen.observations.size + seen.otherPanes.length);
    courier.round(seen);
    return seen.noServer !== null;
  }

  async function pause(): Promise<void> {
    const end = systemClock.tick() + pace.restMs;
    do await sleep(Math.max(roundMs, pace.leastMs), undefined, { signal }).catch(() => {});
    while (!signal?.aborted && systemClock.tick() < end && !orElse(true, isFailure, isUrgent));
  }

  while (!signal?.aborted) {
    const isServerGone = await round().catch((error) => {
      // A hung tmux or a full disk may pass.
      logChange(messageOf(error));
      return error instanceof Failure && error.code === 'no-tmux';
    });
    if (orElse(false, isFailure, () => isDone(isServerGone))) break;
    await pause();
  }
  await courier.resign();
}
