import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Failure, messageOf } from '../errors.ts';
import type { Agent } from '../fleet/agent.ts';
import { hasSameFields } from '../same.ts';
import type { Frame } from '../screen/frame.ts';
import type { Core } from './core.ts';
import type { Courier } from './courier/courier.ts';
import { isCourierRunning } from './courier/election.ts';
import type { Overview } from './desk.ts';
import { receiptOf } from './receipt.ts';
import { survey } from './survey.ts';

/** From the start of one sweep to the next: the longest that still shows a change within half a second. */
const SWEEP_MS = 450;
/** So that a slow tmux gets fewer calls, and never a backlog. */
const LEAST_PAUSE_MS = 300;
const REACTION_MS = 25;
const RECENT_RECEIPTS = 200;

/** Keeps an overview of the fleet and its mail, for whatever runs for long. */
export class Watcher {
  readonly #core: Core;
  readonly #listener: (overview: Overview) => void;
  readonly #stop = new AbortController();
  readonly #running: Promise<void>;
  #overview: Overview | undefined;
  #revision = '';
  #pause = new AbortController();
  readonly #courier: Courier | undefined;

  constructor(core: Core, listener: (overview: Overview) => void, courier?: Courier) {
    this.#core = core;
    this.#courier = courier;
    this.#listener = listener;
    this.#running = this.#run();
  }

  /** Shows a change to the ledger at once, and brings the next sweep forward. */
  nudge(): void {
    this.#pause.abort();
    if (this.#overview) this.#publish({ ...this.#overview, ...this.#mail() });
  }

  async stop(): Promise<void> {
    this.#stop.abort();
    this.#pause.abort();
    await this.#running;
    await this.#courier?.resign();
  }

  async #run(): Promise<void> {
    const { signal } = this.#stop;
    while (!signal.aborted) {
      const startedAt = performance.now();
      this.#pause = new AbortController();
      this.#publish(await this.#sweep().catch((error) => this.#blinded(error)));
      const pauseMs = Math.max(LEAST_PAUSE_MS, startedAt + SWEEP_MS - performance.now());
      // After a nudge, the pane gets a moment to draw what was just done to it.
      await sleep(pauseMs, undefined, { signal: this.#pause.signal }).catch(() =>
        sleep(signal.aborted ? 0 : REACTION_MS),
      );
    }
  }

  async #sweep(): Promise<Overview> {
    const seen = await survey(this.#core);
    if (!this.#stop.signal.aborted) this.#courier?.round(seen);
    const { agents, sightings, noServer } = seen;
    const frames = new Map([...sightings].map(([key, { frame }]) => [key, frame]));
    const trouble = noServer && { code: noServer.code, detail: noServer.message };
    return { agents, frames, ...this.#mail(), trouble };
  }

  /** What was last seen may no longer be so: every live agent becomes `unknown`. */
  #blinded(error: unknown): Overview {
    const { agents = [], receipts = [], alarms = [], courier = false } = this.#overview ?? {};
    const unseen = (agent: Agent): Agent =>
      agent.state === 'exited' || agent.state === 'unknown'
        ? agent
        : {
            ...agent,
            state: 'unknown',
            since: Date.now(),
            draft: null,
            stuck: false,
            queued: false,
            question: null,
          };
    const trouble = { code: error instanceof Failure ? error.code : 'error', detail: messageOf(error) };
    return { agents: agents.map(unseen), frames: new Map(), receipts, alarms, courier, trouble };
  }

  #mail(): Pick<Overview, 'receipts' | 'alarms' | 'courier'> {
    const { db, messages, alarms } = this.#core.ledger;
    const courier = isCourierRunning(this.#core);
    const revision = `${db.revision()} ${courier}`;
    if (this.#overview && revision === this.#revision)
      return { receipts: this.#overview.receipts, alarms: this.#overview.alarms, courier };
    this.#revision = revision;
    const receipts = messages.openAndRecent(RECENT_RECEIPTS).map((message) => receiptOf(this.#core, message));
    return { receipts, alarms: alarms.unacknowledged(), courier };
  }

  #publish(next: Overview): void {
    const last = this.#overview;
    const overview: Overview = {
      agents: reusing(last?.agents, next.agents, ({ key }) => key),
      receipts: reusing(last?.receipts, next.receipts, ({ id }) => id),
      alarms: reusing(last?.alarms, next.alarms, ({ id, cause }) => `${id} ${cause}`),
      courier: next.courier,
      frames: last && hasSameFrames(last.frames, next.frames) ? last.frames : next.frames,
      trouble: last && isDeepStrictEqual(last.trouble, next.trouble) ? last.trouble : next.trouble,
    };
    const isSame =
      last && (Object.keys(overview) as (keyof Overview)[]).every((part) => overview[part] === last[part]);
    if (isSame || this.#stop.signal.aborted) return;
    this.#overview = overview;
    this.#listener(overview);
  }
}

/** `next`, with the old object for each item that did not change, and the old list if none did. */
export function reusing<Item extends object>(
  last: Item[] | undefined,
  next: Item[],
  keyOf: (item: Item) => string,
): Item[] {
  if (!last || last === next) return next;
  if (last.length === next.length && next.every((item, index) => hasSameFields(item, last[index])))
    return last;
  const old = new Map(last.map((item) => [keyOf(item), item]));
  const items = next.map((item) => {
    const before = old.get(keyOf(item));
    return before && (hasSameFields(item, before) || isDeepStrictEqual(item, before)) ? before : item;
  });
  return items.length === last.length && items.every((item, index) => item === last[index]) ? last : items;
}

function hasSameFrames(a: ReadonlyMap<string, Frame>, b: ReadonlyMap<string, Frame>): boolean {
  return a.size === b.size && [...a].every(([key, frame]) => b.get(key) === frame);
}
