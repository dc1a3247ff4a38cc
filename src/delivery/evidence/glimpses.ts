import type { Evidence } from '../../ledger/message.ts';

/** Longer than any one redraw. */
const STEADY_MS = 150;

/**
 * Some agents draw a waiting message just like an echo, with a tag below it. A look in mid-redraw can miss the
 * tag, so such an echo counts only once it has stood through two looks.
 */
export class Glimpses {
  readonly #since = new Map<string, number>();

  /** Call it at every look, with the echo of that look or none. Returns the echo if it has stood. */
  steady(id: string, echo: Evidence | undefined, at: number): Evidence | undefined {
    if (!echo) {
      this.forget(id);
      return undefined;
    }
    const since = this.#since.get(id) ?? at;
    this.#since.set(id, since);
    return at - since >= STEADY_MS ? echo : undefined;
  }

  has(id: string): boolean {
    return this.#since.has(id);
  }

  forget(id: string): void {
    this.#since.delete(id);
  }
}
