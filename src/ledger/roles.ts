import { systemClock } from '../system/time.ts';
import type { Leases } from './leases.ts';

/** How long a courier that was just started may take to appear in the ledger. */
const START_MS = 3000;
const RENEW_MS = 10_000;

/**
 * `courier` is held by whichever process delivers a tmux server's mail, and `detached` by the one that a sender
 * left behind. `remote-sync` follows the mail to other hosts, and a ledger has only one.
 */
export type Role = 'courier' | 'detached' | 'remote-sync';

/** Which processes are at work on a tmux server's mail. */
export class Roles {
  readonly #leases: Leases;
  readonly #startedAt = new Map<string, number>();

  constructor(leases: Leases) {
    this.#leases = leases;
  }

  holderPid(role: Role, socket: string): number | undefined {
    return this.#leases.holderPid(leaseFor(role, socket));
  }

  isCourierRunning(socket: string): boolean {
    return this.holderPid('courier', socket) !== undefined;
  }

  /** This process has just started a courier, which has yet to take its lease. */
  isCourierStarting(socket: string, withinMs: number = START_MS): boolean {
    return systemClock.tick() - (this.#startedAt.get(socket) ?? -Infinity) < withinMs;
  }

  noteCourierStarted(socket: string): void {
    this.#startedAt.set(socket, systemClock.tick());
  }
}

/** This process's place in the line for a role. The first living process in the line holds the role. */
export class Election {
  readonly #leases: Leases;
  readonly #resource: string;
  #ticket: number | undefined;
  #renewedAt = -Infinity;
  #generation = 0;

  constructor(leases: Leases, role: Role, socket: string) {
    this.#leases = leases;
    this.#resource = leaseFor(role, socket);
  }

  /** Ask often: each call also renews the place. */
  isElected(): boolean {
    if (this.#generation !== this.#leases.generation) this.#forget();
    if (systemClock.tick() - this.#renewedAt >= RENEW_MS) {
      if (this.#ticket === undefined || !this.#leases.renew(this.#ticket))
        this.#ticket = this.#leases.draw(this.#resource);
      this.#renewedAt = systemClock.tick();
      this.#generation = this.#leases.generation;
    }
    return this.#leases.holder(this.#resource) === this.#ticket;
  }

  withdraw(): void {
    if (this.#ticket !== undefined && this.#generation === this.#leases.generation)
      this.#leases.release(this.#ticket);
    this.#forget();
  }

  #forget(): void {
    this.#ticket = undefined;
    this.#renewedAt = -Infinity;
  }
}

/** The lease that stands for a role. */
function leaseFor(role: Role, socket: string): string {
  return `${role} ${socket}`;
}
