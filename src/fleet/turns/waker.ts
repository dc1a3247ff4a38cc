import { watch } from 'node:fs';
import { isSystemError, orElse, warnOfBug } from '../../system/errors.ts';

/** An agent may draw the end of a turn just after it records it, or only once a stop hook has run. */
const FIRST_PAUSE_MS = 15;
export const HURRY_MS = 4000;

/** A turn that is under way, and the file that will record its end. */
export interface WatchedTurn {
  path: string;
  /** Reads on in the file, and returns when it first had the present end. Undefined while it has none. */
  readEnd(): number | undefined;
}

/** Cuts short the rest between two looks. It decides nothing: where a change to a file goes untold, the rest runs out. */
export class Waker {
  readonly #rests = new Set<AbortController>();

  wake(): void {
    for (const rest of this.#rests) rest.abort();
  }

  /** Runs `rest` with a signal that comes with `stop`, or when one of the turns records its end. */
  async during(turns: WatchedTurn[], rest: Rest, stop?: AbortSignal): Promise<void> {
    const woken = new AbortController();
    const wake = (): void => woken.abort();
    const timers: NodeJS.Timeout[] = [];
    const watchers = turns.map(({ path, readEnd }) => {
      function onChange(): void {
        const start = performance.now();
        try {
          // The looks after an end begin close together, and then spread out.
          const sinceMs = start - (readEnd() ?? -Infinity);
          if (sinceMs < 0) wake();
          else if (sinceMs < HURRY_MS) timers.push(setTimeout(wake, Math.max(FIRST_PAUSE_MS, sinceMs / 2)));
        } catch (error) {
          warnOfBug(error);
        }
      }
      const watcher = orElse(undefined, isSystemError, () => watch(path, onChange).on('error', wake));
      // It may have been written since the last look.
      onChange();
      return watcher;
    });
    this.#rests.add(woken);
    stop?.addEventListener('abort', wake);
    if (stop?.aborted) wake();
    try {
      await rest(woken.signal);
    } finally {
      stop?.removeEventListener('abort', wake);
      this.#rests.delete(woken);
      for (const timer of timers) clearTimeout(timer);
      for (const watcher of watchers) watcher?.close();
    }
  }
}

export type Rest = (woken: AbortSignal) => Promise<unknown>;
