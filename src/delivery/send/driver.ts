import { setTimeout as sleep } from 'node:timers/promises';
import { KEY_BYTES } from '../../agents/handling.ts';
import { profileOf } from '../../agents/profiles.ts';
import { Failure, messageOf } from '../../errors.ts';
import type { Sighting } from '../../fleet/sighting.ts';
import type { Message } from '../../ledger/message.ts';
import type { Core } from '../core.ts';
import { isCourierRunning } from '../courier/election.ts';
import { olderMail } from '../courier/order.ts';
import { squash } from '../evidence/squash.ts';
import { isSpent, leftoverIn } from '../leftover.ts';
import { withBaseline } from '../witness.ts';
import {
  type Action,
  type Attempt,
  afterAction,
  afterLook,
  type Look,
  newAttempt,
  type Outcome,
} from './attempt.ts';
import { decide, FRESH_MS } from './decide.ts';

/** tmux's guard stops a write when the pane changed after the look. The next look normally shows why. */
const MAX_REFUSALS = 5;

/** Carries out `decide`'s actions for one message, under a lease that the caller holds. */
export class Driver {
  readonly #core: Core;
  readonly #message: Message;
  #attempt: Attempt;
  #refusals = 0;
  /** A press has gone to tmux, and there is no word yet of what became of it. */
  #pressing = false;

  /** `progress` is how far a dead sender got. */
  constructor(core: Core, message: Message, progress: Partial<Attempt> = {}) {
    const handling = profileOf(message.kind)?.handling;
    if (!handling)
      throw new Failure('unknown-kind', `This readback cannot type into "${message.kind}". Upgrade it.`);
    this.#core = core;
    this.#message = message;
    this.#attempt = {
      ...newAttempt(handling, message.options.ifBusy ?? handling.ifBusy, Date.now()),
      pastedAt: message.options.found ? Date.now() : null,
      ...progress,
    };
  }

  get attempt(): Attempt {
    return this.#attempt;
  }

  /** Undefined where the message was settled meanwhile: by evidence, a cancel, or whoever took over the lease. */
  async run(): Promise<Outcome | undefined> {
    try {
      return await this.#loop();
    } catch (error) {
      const wasRefused = error instanceof Failure && error.code === 'tmux-refused';
      if (this.#pressing && !wasRefused)
        this.#attempt = { ...this.#attempt, presses: this.#attempt.presses + 1 };
      return {
        status: this.#attempt.presses > 0 ? 'unconfirmed' : 'inbox',
        reason: 'error',
        cause: messageOf(error),
      };
    }
  }

  async #loop(): Promise<Outcome | undefined> {
    const { id, agent, pane } = this.#message;
    for (;;) {
      const sighting = await this.#core.fleet.look({ key: agent, pane });
      const places = await this.#core.witness.observe(agent, sighting);
      if (!this.#isOurs()) return undefined;
      const look = sighting && this.#lookOf(sighting, places.get(id) ?? 'nowhere');
      if (look) this.#attempt = afterLook(this.#attempt, look);

      const action = decide(this.#attempt, look, Date.now());
      if (action.do === 'end') return action.outcome;
      if (action.do === 'paste' && this.#olderMail().length > 0 && isCourierRunning(this.#core))
        return { status: 'inbox', reason: 'behind' };
      if (sighting && look && (await this.#perform(action, sighting))) {
        this.#attempt = afterAction(this.#attempt, action, look, Date.now());
      } else if (++this.#refusals >= MAX_REFUSALS) {
        throw new Failure('tmux-refused', 'each look was out of date before its write could go');
      }
    }
  }

  #lookOf(sighting: Sighting, where: Look['where']): Look {
    const { at, reading, pane } = sighting;
    const { pastedAt, cleared } = this.#attempt;
    const isRemnant =
      cleared !== null && Boolean(reading.draft) && squash(cleared).startsWith(squash(reading.draft ?? ''));
    const leftover = pastedAt === null ? leftoverIn(this.#core.ledger.messages, sighting) : undefined;
    const isKept = leftover !== undefined && isSpent(leftover);
    return { at, reading, inputOff: pane.inputOff, where, leftover: isKept || isRemnant };
  }

  /** False where the write was held back, and nothing reached the pane. */
  async #perform(action: Exclude<Action, { do: 'end' }>, sighting: Sighting): Promise<boolean> {
    switch (action.do) {
      case 'look':
        return sleep(action.afterMs, true);
      case 'clear':
        return this.#core.keyboard.press(sighting.pane, KEY_BYTES[action.key]);
      case 'paste':
        return this.#paste(sighting);
      case 'arm':
        if (action.afterMs > 0) await sleep(action.afterMs);
        return this.#arm(sighting);
      case 'press': {
        this.#pressing = true;
        const pressed = await this.#core.keyboard.press(sighting.pane, KEY_BYTES[action.key]);
        this.#pressing = false;
        return pressed;
      }
    }
  }

  async #paste(sighting: Sighting): Promise<boolean> {
    const { ledger, keyboard, witness } = this.#core;
    const { id, wire, typedAt, watch, shown } = this.#message;
    const passed = this.#olderMail();
    const notes = [
      ...this.#message.notes,
      ...(passed.length > 0 ? [`with no courier running, it went ahead of ${passed.join(', ')}`] : []),
    ];
    const typing = { typedAt: Date.now(), watch: witness.begin(id, sighting), shown: null, notes };
    const { pane, reading, at } = sighting;
    if (!(await this.#record('typing', `pasting into ${pane.id}, seen ${reading.state}`, () => typing)))
      return false;
    // The record may have waited long for the disk, or for another process's lock.
    const isFresh = Date.now() - at <= FRESH_MS;
    if (isFresh && (await keyboard.paste(pane, ledger.messages.text(wire)))) return true;
    const why = isFresh ? 'the pane changed' : 'the look grew old';
    await this.#record('held back', `${why}, and nothing was pasted`, () => ({ typedAt, watch, shown }));
    return false;
  }

  #arm(sighting: Sighting): Promise<boolean> {
    const { presses, busySeen, handling } = this.#attempt;
    const key = busySeen ? handling.queueKey : handling.submitKey;
    return this.#record('pressing', `the box holds the text; ${key}, press ${presses + 1}`, ({ watch }) => ({
      shown: sighting.reading.draft,
      watch: watch && { ...withBaseline(watch, sighting), presses: presses + 1, busyAtPress: busySeen },
    }));
  }

  /** Puts a step on disk before it is taken, if the message and the lease are still ours. */
  #record(kind: string, detail: string, changesTo: (message: Message) => Partial<Message>): Promise<boolean> {
    const { ledger } = this.#core;
    const { id, ticket } = this.#message;
    return ledger.commit(() => {
      if (!this.#isOurs() || !ledger.leases.renew(Number(ticket))) return false;
      ledger.messages.update(id, changesTo(ledger.messages.get(id)));
      ledger.messages.addEvent(id, { at: Date.now(), kind, detail });
      return true;
    });
  }

  /** A retry is a person's choice of order, and a courier takes the oldest. Only a new send can jump the line. */
  #olderMail(): string[] {
    return this.#message.status === 'sending' ? olderMail(this.#core, this.#message) : [];
  }

  #isOurs(): boolean {
    const { messages, leases } = this.#core.ledger;
    const { id, ticket } = this.#message;
    return messages.ticketOf(id) === ticket && leases.isLive(Number(ticket));
  }
}
