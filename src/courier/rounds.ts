import type { Message } from '../delivery/message.ts';
import { isOpen, isPlanned, reasonOf } from '../delivery/progress.ts';
import type { MailLedger } from '../delivery/store.ts';
import { hasExpired } from '../delivery/waiting.ts';
import type { Survey } from '../fleet/fleet.ts';
import type { Turns } from '../fleet/turns/turns.ts';
import { isFailure, messageOf, orElse, warnOfBug } from '../system/errors.ts';
import { pause, systemClock } from '../system/time.ts';
import type { Courier, Log } from './courier.ts';

/** The time between rounds while no mail waits. A round reads every screen, so a larger fleet gets fewer. */
const REST_MS = { least: 500, perAgent: 200, most: 6000 };
/** The least time between rounds, since each pane slows every call to tmux. Well under the 3 s that break a watch. */
const LEAST_MS = { perPane: 0.6, most: 1200 };
/** A screen must stand still for a moment before it counts as an answer, and one just in time must not count as late. */
const BEFORE_DUE_MS = 3000;
const AFTER_DUE_MS = 1000;
/** A turn that another process has begun gets a look, so that its transcript is watched from then on. */
const NEW_TURN_MS = 400;

export interface RoundOptions {
  roundMs?: number;
  /** While this is false, rounds are seconds apart. It is still asked every `roundMs`. */
  isUrgent?: () => boolean;
  log?: Log | undefined;
  signal?: AbortSignal;
  /** Asked after each round. */
  isDone?: () => boolean;
  /** What to do with a round in which another process is the courier. */
  onStandby?: () => Promise<void>;
}

/** Surveys the server and lets the courier act, again and again, whenever it is the one elected. */
export async function runRounds(
  courier: Courier,
  turns: Turns,
  survey: () => Promise<Survey>,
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
  let agents = 0;
  let panes = 0;
  const logChange = (line: string): void => {
    if (line !== lastLine) log(line);
    lastLine = line;
  };

  async function round(): Promise<void> {
    if (!courier.isElected()) {
      logChange('standing by, behind another courier');
      return onStandby?.();
    }
    const seen = await survey().catch((error) => courier.failRound(error));
    logChange(seen.noServer?.message ?? 'on duty');
    agents = seen.observations.size;
    panes = agents + seen.otherPanes.length;
    courier.round(seen);
  }

  async function rest(): Promise<void> {
    const restMs = Math.min(Math.max(agents * REST_MS.perAgent, REST_MS.least), REST_MS.most);
    const leastMs = Math.min(panes * LEAST_MS.perPane, LEAST_MS.most);
    const end = systemClock.tick() + restMs;
    await pause(leastMs, signal);
    await turns.resting(async (woken) => {
      let pauseMs = Math.max(roundMs - leastMs, 0);
      while ((await pause(pauseMs, woken)) && systemClock.tick() < end && !orElse(true, isFailure, isUrgent))
        pauseMs = roundMs;
    }, signal);
  }

  while (!signal?.aborted) {
    await round().catch((error) => {
      // A hung tmux or a full disk may pass.
      logChange(messageOf(error));
      warnOfBug(error);
    });
    if (orElse(false, isFailure, isDone)) break;
    await rest();
  }
  await courier.resign();
}

/** Returns a test for whether a tmux server has mail that cannot wait for the end of a rest. */
export function urgencyOn({ messages }: MailLedger, socket: string): () => boolean {
  return () => {
    const now = Date.now();
    const mail = [...messages.open(), ...messages.underWay()];
    return mail.some((message) => message.socket === socket && isUrgent(message, now));
  };
}

function isUrgent(message: Message, now: number): boolean {
  const { progress, options } = message;
  const untilDue = (options.due ?? Infinity) - now;
  if (untilDue < BEFORE_DUE_MS && untilDue > -AFTER_DUE_MS) return true;
  if (progress.status === 'delivered') return Math.abs(now - progress.evidence.at) < NEW_TURN_MS;
  if (reasonOf(progress) === 'scheduled') return now >= (options.at ?? 0);
  return isOpen(progress.status) && !isPlanned(progress) && !hasExpired(message, now);
}
