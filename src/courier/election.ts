import type { Leases } from '../ledger/leases.ts';
import { leaseFor, type Role } from '../ledger/roles.ts';
import { systemClock } from '../system/clock.ts';

const RENEW_MS = 10_000;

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
