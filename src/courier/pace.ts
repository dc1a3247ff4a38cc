import type { Message } from '../delivery/message.ts';
import { isOpen, isPlanned, reasonOf } from '../delivery/progress.ts';
import type { MailLedger } from '../delivery/store.ts';
import { hasExpired } from '../delivery/waiting.ts';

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

export function paceFor(agents: number, panes: number): Pace {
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
