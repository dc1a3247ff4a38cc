import type { Leases } from '../../ledger/leases.ts';
import type { Core } from '../core.ts';

const RENEW_MS = 10_000;

/**
 * `courier` is held by whichever process delivers; `detached` by the one that outlives its sender; `envoy`, of
 * which a ledger has only one, by the one that follows mail to other hosts.
 */
export type Office = 'courier' | 'detached' | 'envoy';

/** A place in the line for an office of one tmux server. The first living process in the line holds it. */
export class Candidacy {
  readonly #leases: Leases;
  readonly #resource: string;
  #ticket: number | undefined;
  #renewedAt = 0;

  constructor(core: Core, office: Office) {
    this.#leases = core.ledger.leases;
    this.#resource = resourceOf(core, office);
  }

  /** Ask often: asking is what keeps the place. */
  isElected(): boolean {
    if (Date.now() - this.#renewedAt >= RENEW_MS) {
      if (this.#ticket === undefined || !this.#leases.renew(this.#ticket))
        this.#ticket = this.#leases.draw(this.#resource);
      this.#renewedAt = Date.now();
    }
    return this.#leases.holder(this.#resource) === this.#ticket;
  }

  withdraw(): void {
    if (this.#ticket !== undefined) this.#leases.release(this.#ticket);
    this.#ticket = undefined;
    this.#renewedAt = 0;
  }
}

export function pidInOffice(core: Core, office: Office): number | undefined {
  return core.ledger.leases.holderPid(resourceOf(core, office));
}

export function isCourierRunning(core: Core): boolean {
  return pidInOffice(core, 'courier') !== undefined;
}

function resourceOf({ tmux }: Core, office: Office): string {
  return office === 'envoy' ? office : `${office} ${tmux.socket}`;
}
