import { messageOf, orElse } from '../../errors.ts';
import type { Agent } from '../../fleet/agent.ts';
import type { Survey } from '../../fleet/fleet.ts';
import type { Message } from '../../ledger/message.ts';
import type { Core } from '../core.ts';
import { isSpent } from '../leftover.ts';
import { deliver, settleOrphans } from '../send/deliver.ts';
import { reopen } from '../send/reopen.ts';
import { describe } from '../wording.ts';
import { announceWaiting, raiseAlarms } from './alarms.ts';
import { nextInLine } from './duties.ts';
import { Candidacy } from './election.ts';

/** An agent can look idle for a moment after it takes a message, before its turn shows. */
const TURN_START_MS = 600;
/** After a try that typed nothing, so that a pane which refuses is not tried at every look. */
const BACK_OFF_MS = 2000;

/** Types waiting mail and raises alarms, for as long as it is the one elected. */
export class Courier {
  readonly #core: Core;
  readonly #candidacy: Candidacy;
  readonly #log: (line: string) => void;
  readonly #errands = new Set<Promise<void>>();
  readonly #restUntil = new Map<string, number>();
  #isSettling = false;

  constructor(core: Core, log: (line: string) => void = () => {}) {
    this.#core = core;
    this.#candidacy = new Candidacy(core, 'courier');
    this.#log = log;
  }

  isElected(): boolean {
    return !this.#core.ledger.db.readOnly && this.#candidacy.isElected();
  }

  /** Starts what this look calls for, and returns at once: a slow pane must not hold up the next look. */
  round({ agents, sightings }: Survey): void {
    if (!this.isElected()) return;
    const now = Date.now();
    for (const [key, until] of this.#restUntil) if (until <= now) this.#restUntil.delete(key);
    for (const [agent, message] of nextInLine(this.#core.openMail(), agents, now)) {
      if (this.#isFree(agent, now) && !sightings.get(agent.key)?.pane.inputOff)
        this.#start(this.#type(agent, message));
    }
    this.#start(this.#settle());
    this.#start(this.#soundAlarms(agents));
  }

  /** Finishes what it has started, and leaves the office to the next in line. */
  async resign(): Promise<void> {
    // If the ledger cannot be written, the place lapses with this process.
    orElse(undefined, () => this.#candidacy.withdraw());
    await Promise.all(this.#errands);
  }

  #isFree({ key, state, draftId }: Agent, now: number): boolean {
    const { messages } = this.#core.ledger;
    const [last] = messages.lastTyped(key, 1);
    if (this.#restUntil.has(key) || (last?.evidence && now - last.evidence.at < TURN_START_MS)) return false;
    // Delivered text that the agent kept in its box is cleared by the send.
    return state === 'idle' || (state === 'draft' && draftId !== null && last !== undefined && isSpent(last));
  }

  async #type(agent: Agent, message: Message): Promise<void> {
    const reopened = reopen(this.#core, message, agent, 'the courier');
    if (!reopened) return;
    const sent = await deliver(this.#core, reopened);
    if (sent.typedAt === null) this.#restUntil.set(agent.key, Date.now() + BACK_OFF_MS);
    this.#log(`${sent.id} ${sent.status}: ${describe(sent)}`);
  }

  async #settle(): Promise<void> {
    if (this.#isSettling) return;
    this.#isSettling = true;
    await settleOrphans(this.#core).finally(() => {
      this.#isSettling = false;
    });
  }

  async #soundAlarms(agents: Agent[]): Promise<void> {
    const [raised] = await Promise.all([raiseAlarms(this.#core), announceWaiting(this.#core, agents)]);
    for (const { detail } of raised) this.#log(`alarm: ${detail}`);
  }

  #start(errand: Promise<void>): void {
    const tracked = errand
      .catch((error) => this.#log(messageOf(error)))
      .finally(() => this.#errands.delete(tracked));
    this.#errands.add(tracked);
  }
}
