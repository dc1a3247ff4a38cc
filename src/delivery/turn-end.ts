import type { Agent } from '../fleet/agent.ts';
import type { Observation } from '../fleet/observation.ts';
import {
  awaitsRecord,
  lastFacts,
  type RecordedWork,
  recordedOf,
  shellsOf,
} from '../fleet/turns/last-turn.ts';
import { judge, LAYOUT_MS, turnIn } from '../turns/judge.ts';
import type { ShellNotes } from '../turns/shells.ts';
import { isUnderWay } from '../turns/turn.ts';
import type { Message } from './message.ts';
import { isFinished, isOnItsWay } from './progress.ts';
import type { Sender } from './sender.ts';
import { awaitsDelegates } from './work.ts';

/** How long an idle agent is given to begin on a message that it was not seen to take. */
const BEGIN_MS = 5000;
/** A look at its shells can cost a run of lsof. */
const SHELLS_MS = 1000;

interface Circumstances {
  /** A courier is about to type into this agent. */
  isMailDue: boolean;
  /** No time is left to let the screen settle. */
  isLastLook: boolean;
}

/** An agent also looks idle before a turn, and while its work goes on in the background. This tells when it is done. */
export class TurnEnd {
  readonly #sender: Sender;
  readonly #ownHolds: string[];
  /** When this process first saw the agent at rest after its last message. */
  #rest: { after: string | undefined; since: number; tick: number } | undefined;
  #recorded: RecordedWork | undefined;
  #shells: { notes: ShellNotes; tick: number } | undefined;

  /** `ownHolds`: the ids of messages that wait for whoever asks, as a manager's does for its worker. */
  constructor(sender: Sender, ownHolds: string[] = []) {
    this.#sender = sender;
    this.#ownHolds = ownHolds;
  }

  /** Call it after every survey, whatever the state. */
  isOver(agent: Agent, observation: Observation, { isMailDue, isLastLook }: Circumstances): boolean {
    const { messages, db } = this.#sender.store;
    const { key, at, tick } = observation;
    const [last] = messages.lastTyped(key, 1);
    const hasMailOnItsWay = messages
      .open()
      .some((each) => each.agent === key && isOnItsWay(each.progress.status));
    if (agent.state !== 'idle' || agent.queued || hasMailOnItsWay) {
      this.#rest = undefined;
      return false;
    }
    if (!this.#rest || this.#rest.after !== last?.id)
      this.#rest = {
        after: last?.id,
        since: Math.max(agent.since, last?.progress.paste?.typedAt ?? 0),
        tick,
      };
    // The survey has asked the judge about each message, unless it could not store the verdicts.
    const isHeld = (message: Message): boolean =>
      awaitsDelegates(message)
        ? !this.#ownHolds.includes(message.id)
        : !(isLastLook && this.#sender.panes.turns.isSettling(message.id));
    if (!db.readOnly && messages.underWay(key).some(isHeld)) return false;

    // After the clock has stepped back, the stored times are still to come.
    const restedMs = Math.max(at - this.#rest.since, tick - this.#rest.tick);
    const isUnseen =
      last && (last.progress.status !== 'delivered' || (db.readOnly && !isFinished(last.progress)));
    if ((isMailDue || isUnseen) && restedMs < BEGIN_MS) return false;

    // Its latest turn may be a person's.
    const recorded = recordedOf(observation, this.#recorded);
    this.#recorded = recorded;
    if (tick - (this.#shells?.tick ?? -Infinity) >= SHELLS_MS)
      this.#shells = { notes: shellsOf(observation, recorded, this.#shells?.notes), tick };
    const verdict = judge({
      ...lastFacts(observation, recorded, messages.lastTypedText(key), this.#shells?.notes),
      restedMs: isLastLook ? Math.max(restedMs, LAYOUT_MS) : restedMs,
    });
    if (verdict === 'settling' || isUnderWay(turnIn(verdict)?.outcome ?? null)) return false;
    return isLastLook || !awaitsRecord(observation, recorded, restedMs);
  }
}
