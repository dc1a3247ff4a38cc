import type { Message } from '../delivery/message.ts';
import { isOpen, isPlanned, reasonOf } from '../delivery/progress.ts';
import type { MailLedger } from '../delivery/store.ts';
import { hasExpired } from '../delivery/waiting.ts';
import type { Survey } from '../fleet/fleet.ts';
import { Failure, isFailure, messageOf, orElse, warnOfBug } from '../system/errors.ts';
import { pause, systemClock } from '../system/time.ts';
import type { Courier, Log } from './courier.ts';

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

  async function rest(): Promise<void> {
    const end = systemClock.tick() + pace.restMs;
    do await pause(Math.max(roundMs, pace.leastMs), signal);
    while (!signal?.aborted && systemClock.tick() < end && !orElse(true, isFailure, isUrgent));
  }

  while (!signal?.aborted) {
    const isServerGone = await round().catch((error) => {
      // A hung tmux or a full disk may pass.
      logChange(messageOf(error));
      warnOfBug(error);
      return error instanceof Failure && error.code === 'no-tmux';
    });
    if (orElse(false, isFailure, () => isDone(isServerGone))) break;
    await rest();
  }
  await courier.resign();
}

/** A round captures and reads every working agent's screen, so a larger fleet gets fewer rounds. */
const REST_MS = { least: 500, perAgent: 200, most: 6000 };
/** A screen must stand still for a moment before it counts as an answer, and one just in time must not count as late. */
const BEFORE_DUE_MS = 3000;
const AFTER_DUE_MS = 1000;

/** Any call costs tmux time for each of its panes, even one that names a single pane. Well short of a gap in watching. */
const LEAST_MS = { perPane: 0.6, most: 1200 };

interface Pace {
  /** The time between two rounds while no mail is waiting. */
  restMs: number;
  /** The least time between two rounds. */
  leastMs: number;
}

function paceFor(agents: number, panes: number): Pace {
  return {
    restMs: Math.min(Math.max(agents * REST_MS.perAgent, REST_MS.least), REST_MS.most),
    leastMs: Math.min(panes * LEAST_MS.perPane, LEAST_MS.most),
  };
}

/** Whether a message cannot wait for the end of a rest. */
function isUrgent(message: Message, now: number): boolean {
  const { progress, options } = message;
  const untilDue = (options.due ?? Infinity) - now;
  if (untilDue < BEFORE_DUE_MS && untilDue > -AFTER_DUE_MS) return true;
  if (reasonOf(progress) === 'scheduled') return now >= (options.at ?? 0);
  return isOpen(progress.status) && !isPlanned(progress) && !hasExpired(message, now);
}

/** Returns a test for urgent mail on a tmux server. It is asked several times a second, so it reads only after a write. */
export function urgencyOn({ db, messages }: MailLedger, socket: string): () => boolean {
  let known = { revision: '', mail: [] as Message[] };
  return () => {
    const revision = db.revision();
    if (known.revision !== revision)
      known = {
        revision,
        mail: [...messages.open(), ...messages.underWay()].filter((message) => message.socket === socket),
      };
    const now = Date.now();
    return known.mail.some((message) => isUrgent(message, now));
  };
}
