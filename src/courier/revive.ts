import type { Message } from '../delivery/message.ts';
import type { MailLedger } from '../delivery/store.ts';
import { mayRecover, ownTurnOf } from '../delivery/work.ts';
import type { Site } from '../fleet/started/launch.ts';
import { restartAgent } from '../fleet/started/lifecycle.ts';
import type { StartedAgent } from '../ledger/started.ts';
import { mayGoUnaided } from '../plans/next.ts';
import { isDiskFull } from '../system/errors.ts';
import { systemClock } from '../system/time.ts';

// Brings back the started agents that crashed, or went with their tmux server.

/** In a row, with no answer from the agent in between. */
const MOST_REVIVALS = 2;
const MOST_REFUSALS = 3;
const RECENT_MESSAGES = 10;
/** A turn that was cut longer ago is no longer open work. */
const CUT_TURN_MS = 24 * 3_600_000;
/** So that a tmux which refuses is not asked at every look. */
const BETWEEN_MS = 2000;

export type MailSite = Site & { ledger: MailLedger };

/** Whether started agents need a courier: to keep a running one's session current, or to bring one back. */
export function followsStarted(ledger: MailLedger, socket: string): boolean {
  return ledger.started.on(socket).some((started) => !started.ended || isWanted(ledger, started));
}

/** Restarts those that are due, one at a time. */
export class Reviver {
  readonly #site: MailSite;
  /** By `startedAt`: the tries in a row that ran no command, as when a person's own agent has taken the name. */
  readonly #refusals = new Map<number, number>();
  #notBefore = 0;

  constructor(site: MailSite) {
    this.#site = site;
  }

  async round(log: (line: string) => void): Promise<void> {
    const { ledger, tmux } = this.#site;
    if (systemClock.tick() < this.#notBefore) return;
    const started = ledger.started.on(tmux.socket).find((each) => isWanted(ledger, each));
    if (!started || ledger.pause.current()) return;
    const { name, startedAt } = started;
    const revivals = hasAnswered(ledger, started) ? 1 : started.revivals + 1;
    const refusals = this.#refusals.get(startedAt) ?? 0;
    this.#refusals.delete(startedAt);
    if (revivals > MOST_REVIVALS || refusals >= MOST_REFUSALS) {
      ledger.started.update(started, { ended: 'failed' });
      return log(`${name} does not stay or cannot be restarted, and is left so`);
    }
    this.#notBefore = Infinity;
    try {
      log(`restarted ${name}, which is ${(await restartAgent(this.#site, name, revivals)).state}`);
    } catch (error) {
      if (!isDiskFull(error)) this.#refusals.set(startedAt, refusals + 1);
      throw error;
    } finally {
      this.#notBefore = systemClock.tick() + BETWEEN_MS;
    }
  }
}

/** Whether its last process finished a turn, be it that of a follow-up or one that then failed its check. */
function hasAnswered({ messages }: MailLedger, { agent }: StartedAgent): boolean {
  return messages
    .lastTyped(agent ?? '', RECENT_MESSAGES)
    .some((each) => ownTurnOf(each)?.outcome === 'answered');
}

/** After a crash, only work whose sender asked for recovery counts. */
function isWanted(ledger: MailLedger, started: StartedAgent): boolean {
  if (started.ended === 'crashed') return openWork(ledger, started).some(mayRecover);
  return started.ended === 'lost' && (openWork(ledger, started).length > 0 || wasCutOff(ledger, started));
}

function openWork({ messages }: MailLedger, { socket, name, startedAt, agent }: StartedAgent): Message[] {
  const waiting = messages.openOn(socket).filter((message) => mayGoUnaided(message, Date.now()));
  return [...waiting, ...messages.underWay()].filter(
    (message) =>
      message.agent === agent ||
      (message.socket === socket && message.recipient === name && message.createdAt >= startedAt),
  );
}

/** The look that finds the server gone also fails the turn that was under way. */
function wasCutOff({ messages }: MailLedger, { agent }: StartedAgent): boolean {
  const progress = messages.lastEnded([agent ?? ''])?.progress;
  return (
    progress?.status === 'delivered' &&
    progress.failure === 'exited' &&
    Date.now() - progress.outcomeAt < CUT_TURN_MS
  );
}
