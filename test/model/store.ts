import type { Event } from '../../src/delivery/events.ts';
import { Memory, withoutMemory } from '../../src/delivery/memory.ts';
import type { Message } from '../../src/delivery/message.ts';
import { isOpen, outcomeOf, ticketOf } from '../../src/delivery/progress.ts';
import { reduce } from '../../src/delivery/reduce.ts';
import type { SenderLedger } from '../../src/delivery/store.ts';
import { isUnderWay } from '../../src/turns/turn.ts';
import type { Clock } from './clock.ts';
import { KEY } from './process.ts';

const LEASE_MS = 30_000;

interface Owner {
  isAlive: boolean;
}

/** A ledger in memory. A text is its own digest. */
export class Disk {
  readonly messages = new Map<string, Message>();
  readonly #clock: Clock;
  readonly #leases = new Map<number, { owner: Owner; expiresAt: number }>();
  #tickets = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** One process's connection. `onCommit` is where it can be stopped or killed while it waits for the disk. */
  open(
    owner: Owner,
    onEvent: (before: Message, event: Event, after: Message) => void,
    onCommit: () => Promise<void>,
  ): SenderLedger {
    const memory = new Memory();
    const everyones = () => [...this.messages.values()];
    const all = () => everyones().filter(({ agent }) => agent === KEY);
    const open = () => all().filter(({ progress }) => isOpen(progress.status));
    const typed = () =>
      all()
        .filter(({ progress }) => progress.paste)
        .sort((a, b) => a.progress.paste.seq - b.progress.paste.seq);
    const awaitingEvidence = () =>
      typed()
        .filter(({ progress }) => progress.paste.awaited)
        .map((message) => memory.restore(message));
    const get = (id: string) => memory.restore(this.messages.get(id));
    return {
      db: { readOnly: false, transaction: (work) => work(), unsynced: (work) => work() },
      async commit(job) {
        const result = job();
        await onCommit();
        return result;
      },
      tidy() {},
      roles: { isCourierRunning: () => false },
      leases: this.#leasesOf(owner),
      messages: {
        get,
        apply: (id, event) => {
          const before = get(id);
          const after = reduce(before, event);
          this.messages.set(id, withoutMemory(after));
          memory.keep(after);
          onEvent(before, event, after);
          return after;
        },
        text: (digest) => digest,
        openOn: open,
        openBeside: open,
        plannedOrAtRisk: open,
        sending: () =>
          all().flatMap((message) =>
            message.progress.status === 'sending' ? { ...message, ticket: ticketOf(message.progress) } : [],
          ),
        awaitingEvidence,
        awaitingWithText: (text) =>
          everyones().filter(({ typedText, progress }) => typedText === text && progress.paste?.awaited),
        isClaimed: ({ offset }) =>
          everyones().some(({ progress }) => progress.paste?.record?.offset === offset),

        mayGoOn: () => [],
        bookmark: () => undefined,
        saveBookmark() {},
        underWay: () => all().filter(({ progress }) => isUnderWay(outcomeOf(progress))),
        agentsAwaitingEvidence: () => awaitingEvidence().map(({ agent }) => agent),
        lastTyped: (_agent, count) => typed().slice(-count),
      },
    };
  }

  #leasesOf(owner: Owner): SenderLedger['leases'] {
    const leases = this.#leases;
    const hold = (ticket: number) => leases.set(ticket, { owner, expiresAt: this.#clock.now + LEASE_MS });
    const isLive = (ticket: number) =>
      Boolean(leases.get(ticket)?.owner.isAlive) && leases.get(ticket).expiresAt > this.#clock.now;
    return {
      draw: () => {
        hold(++this.#tickets);
        return this.#tickets;
      },
      holder() {
        for (const ticket of leases.keys()) {
          if (isLive(ticket)) return ticket;
          leases.delete(ticket);
        }
      },
      isLive,
      renew: (ticket) => leases.has(ticket) && Boolean(hold(ticket)),
      release: (ticket) => void leases.delete(ticket),
    };
  }
}
