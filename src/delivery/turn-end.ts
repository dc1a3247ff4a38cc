import type { Agent } from '../fleet/agent.ts';
import type { Observation } from '../fleet/observation.ts';
import { LAYOUT_MS } from '../fleet/turns/follower.ts';
import {
  awaitsSubagents,
  isAnswerUnrecorded,
  LATE_ANSWER_MS,
  type Recorded,
  recordedOf,
} from '../fleet/turns/last-turn.ts';
import { recordedEnd } from '../fleet/turns/recorded-end.ts';
import { echoesOf } from '../fleet/turns/rows.ts';
import { withoutInvisibles } from '../system/text.ts';
import type { Message } from './message.ts';
import { evidenceOf, isOnItsWay } from './progress.ts';
import type { Messages } from './store.ts';

/** An agent that stays idle this long after taking a message is not going to answer it. */
const QUIET_MS = 5000;

interface Circumstances {
  /** A courier is about to type into this agent. */
  isMailDue: boolean;
  /** No time is left to let the screen settle. */
  isLastLook: boolean;
}

/** An agent also looks idle between taking a message and starting its turn. This tells when the turn is really over. */
export class TurnEnd {
  readonly #messages: Messages;
  #idleSince: number | undefined;
  /** When this process first saw the agent at rest after its last message. */
  #rest: { after: string | undefined; tick: number } | undefined;
  /** The id of the message that it was last seen working on. */
  #workedOn: string | undefined;
  #recorded: Recorded | undefined;

  constructor(messages: Messages) {
    this.#messages = messages;
  }

  /** Call it with every look, whatever the state. */
  isOver(agent: Agent, observation: Observation, { isMailDue, isLastLook }: Circumstances): boolean {
    const [last] = this.#messages.lastTyped(agent.key, 1);
    const hasMailOnItsWay = this.#messages
      .open()
      .some(({ agent: key, progress }) => key === agent.key && isOnItsWay(progress.status));
    if (agent.state === 'busy' && !hasMailOnItsWay) this.#workedOn = last?.id;
    this.#idleSince = agent.state === 'idle' ? (this.#idleSince ?? agent.since) : undefined;
    const isResting = this.#idleSince !== undefined && !agent.queued && !hasMailOnItsWay;
    if (isResting) this.#recorded = recordedOf(observation, this.#recorded);
    if (this.#idleSince === undefined || !isResting || awaitsSubagents(observation, this.#recorded)) {
      this.#rest = undefined;
      return false;
    }
    if (!this.#rest || this.#rest.after !== last?.id)
      this.#rest = { after: last?.id, tick: observation.tick };
    // After the clock has stepped back, the stored times are still to come.
    const restedMs = Math.max(
      observation.at - Math.max(this.#idleSince, last ? takenBy(last) : 0),
      observation.tick - this.#rest.tick,
    );
    if (restedMs >= QUIET_MS)
      return isLastLook || restedMs >= LATE_ANSWER_MS || !isAnswerUnrecorded(observation, this.#recorded);
    if (isMailDue) return false;
    if (this.#recorded?.turn?.awaitsSubagents) return false;
    if (!this.#recorded && restedMs < LAYOUT_MS && !isLastLook) return false;
    return !last || this.#hasAnswered(last, observation);
  }

  #hasAnswered(message: Message, observation: Observation): boolean {
    const typedAt = Number(message.progress.copy?.typedAt);
    if (observation.at < typedAt) return false;
    const text = this.#messages.text(message.typedText);
    if (this.#recorded) return hasEnded(this.#recorded, text, typedAt, takenBy(message));
    if (this.#workedOn === message.id) return true;
    const { history } = observation.reading;
    const echo = echoesOf(history, text).at(-1);
    const evidence = evidenceOf(message.progress);
    // An echo that was seen, and is gone, was pushed off the screen by its answer.
    return echo ? echo.end < history.length : evidence?.kind === 'echo' && evidence.at < observation.at;
  }
}

function takenBy({ progress, updatedAt }: Message): number {
  return evidenceOf(progress)?.at ?? updatedAt;
}

/** Whether the last recorded turn has ended, and is that of this text or a later one. */
function hasEnded({ format, turn }: Recorded, text: string, typedAt: number, takenAt: number): boolean {
  const { at = Infinity, text: asked = '' } = turn?.prompt ?? {};
  const isOursOrLater = at > takenAt || withoutInvisibles(asked).includes(withoutInvisibles(text));
  return turn !== undefined && at >= typedAt && isOursOrLater && !!recordedEnd(format, turn, undefined);
}
