import type { Agent } from '../fleet/agent.ts';
import type { Observation } from '../fleet/observation.ts';
import { awaitsRecord, lastFacts, type RecordedWork, recordedOf } from '../fleet/turns/last-turn.ts';
import { withoutInvisibles } from '../system/text.ts';
import { judge, LAYOUT_MS, turnIn } from '../turns/judge.ts';
import { echoesOf } from '../turns/screen.ts';
import { isUnderWay } from '../turns/turn.ts';
import type { Message } from './message.ts';
import type { Messages } from './messages.ts';
import { evidenceOf, isOnItsWay } from './progress.ts';

/** `wait` promises an idle agent and no outcome. After this much rest it no longer asks how the turn ended. */
const GIVE_UP_MS = 5000;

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
  #recorded: RecordedWork | undefined;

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
    if (this.#idleSince === undefined || agent.queued || hasMailOnItsWay) return this.#goesOn();
    this.#recorded = recordedOf(observation, this.#recorded);
    const typed = this.#messages.lastTypedText(agent.key);
    const facts = lastFacts(observation, this.#recorded, typed);
    // Claude looks idle while its subagents work.
    if (turnIn(judge(facts))?.outcome === 'working') return this.#goesOn();

    if (!this.#rest || this.#rest.after !== last?.id)
      this.#rest = { after: last?.id, tick: observation.tick };
    // After the clock has stepped back, the stored times are still to come.
    const restedMs = Math.max(
      observation.at - Math.max(this.#idleSince, last ? takenBy(last) : 0),
      observation.tick - this.#rest.tick,
    );
    if (restedMs >= GIVE_UP_MS) return isLastLook || !awaitsRecord(observation, this.#recorded, restedMs);
    if (isMailDue) return false;

    const settledMs = isLastLook ? Math.max(restedMs, LAYOUT_MS) : restedMs;
    const verdict = judge({ ...facts, typed: facts.typed ?? typed, restedMs: settledMs, quietMs: settledMs });
    const turn = turnIn(verdict);
    if (turn && isUnderWay(turn.outcome)) return false;
    if (!last) return this.#recorded !== undefined || verdict !== 'settling';
    return turn !== undefined && this.#hasBegun(last, typed ?? '', observation);
  }

  #goesOn(): false {
    this.#rest = undefined;
    return false;
  }

  /** Whether the agent's latest turn is that of this message, or a later one. */
  #hasBegun(message: Message, typed: string, { at: now, reading }: Observation): boolean {
    const typedAt = Number(message.progress.paste?.typedAt);
    if (now < typedAt) return false;
    if (this.#recorded) {
      const { work } = this.#recorded;
      const { at = Infinity, text = '' } = work?.prompt ?? {};
      const isOursOrLater =
        at > takenBy(message) || withoutInvisibles(text).includes(withoutInvisibles(typed));
      return work !== undefined && at >= typedAt && isOursOrLater;
    }
    if (this.#workedOn === message.id || echoesOf(reading.history, typed).length > 0) return true;
    const evidence = evidenceOf(message.progress);
    // An echo that was seen, and is gone, was pushed off the screen by its answer.
    return evidence?.kind === 'echo' && evidence.at < now;
  }
}

function takenBy({ progress, updatedAt }: Message): number {
  return evidenceOf(progress)?.at ?? updatedAt;
}
