import type { Overview } from './watcher.ts';

export const HEARTBEAT_MS = 5000;

/**
 * The host's side of a watch. Each line has the whole list of agents if that changed, and the frames that did.
 * A line goes out at least every `HEARTBEAT_MS`, so that silence means trouble.
 */
export class Feed {
  readonly #withFrames: boolean;
  readonly #print: (update: object) => void;
  readonly #heartbeat = setInterval(() => this.#flush({ always: true }), HEARTBEAT_MS).unref();
  #latest: Overview | undefined;
  #sent: Overview | undefined;

  constructor(withFrames: boolean, print: (update: object) => void) {
    this.#withFrames = withFrames;
    this.#print = print;
  }

  show(overview: Overview): void {
    this.#latest = overview;
    this.#flush({ always: false });
  }

  stop(): void {
    clearInterval(this.#heartbeat);
  }

  #flush({ always }: { always: boolean }): void {
    const [latest, sent] = [this.#latest, this.#sent];
    // A slow link gets the latest screens later, never a backlog.
    if (!latest || process.stdout.writableNeedDrain) return;
    const agents = latest.agents === sent?.agents ? undefined : latest.agents;
    const frames = this.#withFrames
      ? [...latest.frames].filter(([key, frame]) => sent?.frames.get(key) !== frame)
      : [];
    this.#sent = latest;
    if (always || agents || frames.length > 0) this.#print({ agents, frames: Object.fromEntries(frames) });
  }
}
