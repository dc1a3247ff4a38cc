import type { Typing } from '../delivery/actions/at-pane.ts';
import type { Warning } from '../ledger/alarms.ts';
import type { Context } from '../machines/context.ts';

/** What an open API remembers from one call to the next. */
export interface ApiContext extends Context {
  /** The open messages that were sent through this API, so that its watch shows them to their sender. */
  sentHere: Set<string>;
  /** The warnings of bad profiles and unknown transcripts, by their words. Each process finds them anew, so they are not stored. */
  profileWarnings: Map<string, { warning: Warning; isAcknowledged: boolean }>;
  /** What a watch last found in each agent's transcript, by key. */
  transcriptChecks: Map<string, { tick: number; detail: string | undefined }>;
  /** The watches that are running. */
  watches: Set<{ refresh(): void; stop(): Promise<void> }>;
  keyQueue: KeyQueue;
}

/** Shows a change to the ledger at once, and has the panes looked at again soon. */
export function refreshWatches({ watches }: ApiContext): void {
  for (const watch of watches) watch.refresh();
}

/** One for each bad profile file and unknown transcript. One that was acknowledged stays hidden until its words change. */
export function profileWarnings(context: ApiContext): Warning[] {
  const found = [
    ...context.profiles.files().map(({ path, problem }) => [`profile:${path}`, problem] as const),
    ...[...context.transcriptChecks].map(([key, { detail }]) => [`transcript:${key}`, detail] as const),
  ];
  context.profileWarnings = new Map(
    found.flatMap(([kind, detail]) => {
      if (!detail) return [];
      const warning: Warning = { kind, detail, at: Date.now() };
      return [[detail, context.profileWarnings.get(detail) ?? { warning, isAcknowledged: false }]];
    }),
  );
  return [...context.profileWarnings.values()].flatMap(({ warning, isAcknowledged }) =>
    isAcknowledged ? [] : warning,
  );
}

interface Burst {
  typed: Typing[];
  hasLeft: boolean;
  sent: Promise<void>;
}

/**
 * Keeps the operator's keys to each agent in order. Those typed while a burst is on its way go together in the next.
 * If a burst fails, they fail with it: an Enter must not arrive without the words before it.
 */
export class KeyQueue {
  readonly #latest = new Map<string, Burst>();

  add(key: string, typing: Typing, send: (typed: Typing[]) => Promise<void>): Promise<void> {
    const before = this.#latest.get(key);
    if (before && !before.hasLeft) {
      before.typed.push(typing);
      return before.sent;
    }
    const sent = Promise.resolve(before?.sent)
      .then(() => {
        burst.hasLeft = true;
        return send(burst.typed);
      })
      .finally(() => {
        if (this.#latest.get(key) === burst) this.#latest.delete(key);
      });
    const burst: Burst = { typed: [typing], hasLeft: false, sent };
    this.#latest.set(key, burst);
    return sent;
  }
}
