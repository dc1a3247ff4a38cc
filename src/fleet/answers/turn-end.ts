import type { TranscriptEntry } from '../../agents/transcripts/format.ts';
import type { Messages } from '../../ledger/messages.ts';
import type { Message } from '../../message/message.ts';
import { evidenceOf, isOnItsWay } from '../../message/progress.ts';
import type { Agent } from '../agent.ts';
import type { Observation } from '../observation.ts';
import { rowsAfterEcho } from './screen.ts';
import { conversationOf, isAnsweredIn } from './transcript.ts';

/** An agent that stays idle this long after taking a message is not going to answer it. */
const QUIET_MS = 5000;
/** An agent may show idle before it has laid out its answer. On a loaded machine, Qwen took 300 ms more. */
export const LAYOUT_MS = 1000;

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
    if (this.#idleSince === undefined || agent.queued || hasMailOnItsWay) {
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
    if (restedMs >= QUIET_MS) return true;
    if (isMailDue) return false;
    const conversation = conversationOf(observation);
    if (!conversation && restedMs < LAYOUT_MS && !isLastLook) return false;
    return !last || this.#hasAnswered(last, observation, conversation);
  }

  #hasAnswered(
    message: Message,
    observation: Observation,
    conversation: Iterable<TranscriptEntry> | null,
  ): boolean {
    const typedAt = Number(message.progress.copy?.typedAt);
    if (observation.at < typedAt) return false;
    const text = this.#messages.text(message.typedText);
    if (conversation) return isAnsweredIn(conversation, { text, typedAt, takenBy: takenBy(message) });
    if (this.#workedOn === message.id) return true;
    const below = rowsAfterEcho(observation.reading.history, text);
    const evidence = evidenceOf(message.progress);
    // An echo that was seen, and is gone, was pushed off the screen by its answer.
    return below ? below.length > 0 : evidence?.kind === 'echo' && evidence.at < observation.at;
  }
}

function takenBy({ progress, updatedAt }: Message): number {
  return evidenceOf(progress)?.at ?? updatedAt;
}
