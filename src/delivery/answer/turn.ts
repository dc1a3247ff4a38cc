import type { Utterance } from '../../agents/transcripts/shape.ts';
import type { Agent } from '../../fleet/agent.ts';
import type { Sighting } from '../../fleet/sighting.ts';
import type { Message } from '../../ledger/message.ts';
import type { Messages } from '../../ledger/messages.ts';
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

/** Tells, over successive looks at one agent, the idle that ends its work from an idle that comes before. */
export class TurnWatch {
  readonly #messages: Messages;
  #idleSince: number | undefined;
  /** The id of the message that it was last seen working on. */
  #workedOn: string | undefined;

  constructor(messages: Messages) {
    this.#messages = messages;
  }

  /** Call it with every look, whatever the state. */
  isOver(agent: Agent, sighting: Sighting, { isMailDue, isLastLook }: Circumstances): boolean {
    const [last] = this.#messages.lastTyped(agent.key, 1);
    const isOnItsWay = this.#messages
      .open()
      .some(({ agent: key, status }) => key === agent.key && (status === 'sending' || status === 'pending'));
    if (agent.state === 'busy' && !isOnItsWay) this.#workedOn = last?.id;
    this.#idleSince = agent.state === 'idle' ? (this.#idleSince ?? agent.since) : undefined;
    if (this.#idleSince === undefined || agent.queued || isOnItsWay) return false;
    const restedMs = sighting.at - Math.max(this.#idleSince, last ? takenBy(last) : 0);
    if (restedMs >= QUIET_MS) return true;
    if (isMailDue) return false;
    const conversation = conversationOf(sighting);
    if (!conversation && restedMs < LAYOUT_MS && !isLastLook) return false;
    return !last || this.#hasAnswered(last, sighting, conversation);
  }

  #hasAnswered(message: Message, sighting: Sighting, conversation: Iterable<Utterance> | null): boolean {
    const typedAt = Number(message.typedAt);
    if (sighting.at < typedAt) return false;
    const text = this.#messages.text(message.wire);
    if (conversation) return isAnsweredIn(conversation, { text, typedAt, takenBy: takenBy(message) });
    if (this.#workedOn === message.id) return true;
    const below = rowsAfterEcho(sighting.reading.history, text);
    // An echo that was seen, and is gone, was pushed off the screen by its answer.
    return below ? below.length > 0 : message.evidence?.kind === 'echo' && message.evidence.at < sighting.at;
  }
}

function takenBy({ evidence, updatedAt }: Message): number {
  return evidence?.at ?? updatedAt;
}
