import { isDeepStrictEqual } from 'node:util';
import type { Courier } from '../courier/courier.ts';
import { survey } from '../courier/survey.ts';
import type { Receipt } from '../delivery/receipt.ts';
import { type Agent, NO_SCREEN } from '../fleet/agent.ts';
import type { Survey } from '../fleet/fleet.ts';
import type { Turns } from '../fleet/turns/turns.ts';
import type { Rest } from '../fleet/turns/waker.ts';
import type { Alarm, Warning } from '../ledger/alarms.ts';
import type { Frame } from '../system/ansi/frame.ts';
import { hasSameFields } from '../system/collections.ts';
import { isFailure, messageOf, orElse } from '../system/errors.ts';
import { pause } from '../system/time.ts';
import type { Context } from './context.ts';

/** From the start of one sweep to the next: the longest that still shows a change within half a second. */
const SWEEP_MS = 450;
/** So that a slow tmux gets fewer calls, and never a backlog. */
const LEAST_PAUSE_MS = 300;
const REACTION_MS = 25;
/** The most that one sweep spends on reading tasks before it shows the states. 200 agents take a few sweeps. */
const DESCRIBE_MS = 100;

export const NO_MAIL: MailOverview = {
  receipts: [],
  alarms: [],
  warnings: [],
  courier: false,
  paused: false,
};

/** The fleet and its mail at one moment. Whatever did not change keeps its identity from one to the next. */
export interface Overview extends MailOverview {
  /** In the order of their names, exited agents last. */
  agents: Agent[];
  /** The latest screen of each live agent, by `Agent.key`. */
  frames: ReadonlyMap<string, Frame>;
  /** Why the fleet cannot be seen, with the remedy. `code` is `no-tmux`, `no-server` or another failure. */
  trouble: { code: string; detail: string } | null;
}

export interface MailOverview {
  /** Every undelivered receipt and the most recent others, from any process, oldest first. */
  receipts: Receipt[];
  /** Those that nobody has acknowledged, oldest first. */
  alarms: Alarm[];
  /** What went wrong with readback itself, until it is acknowledged. */
  warnings: Warning[];
  /** Whether any process is acting as this server's courier. */
  courier: boolean;
  /** No waiting mail goes, and no work is recovered, until `unpause`. */
  paused: boolean;
}

/** The next sweep waits for a promise that it returns, so a slow link gets no backlog. */
export type Listener = (overview: Overview) => unknown;

interface Sources {
  survey(): Promise<Survey>;
  mail(): MailOverview;
  /** For a courier's watch, whose next sweep comes early when one of these ends. */
  turns?: Turns | undefined;
}

/** One look at every pane, for a watch. It is also a round of the courier, for as long as there is one. */
export async function sweep(
  { ledger, server }: Context,
  courier?: () => Courier | undefined,
): Promise<Survey> {
  ledger.db.reopenIfReplaced();
  const seen = await survey(server.fleet, server.sender).catch(
    (error) => courier?.()?.failRound(error) ?? Promise.reject(error),
  );
  courier?.()?.round(seen);
  return server.fleet.describe(seen, DESCRIBE_MS);
}

/** Keeps an overview of the fleet and its mail, for whatever runs for long. */
export class Watcher {
  readonly #sources: Sources;
  readonly #listener: Listener;
  readonly #stop = new AbortController();
  readonly #running: Promise<void>;
  #overview: Overview | undefined;
  #pause = new AbortController();

  constructor(sources: Sources, listener: Listener) {
    this.#sources = sources;
    this.#listener = listener;
    this.#running = this.#run();
  }

  /** Shows a change to the ledger at once, and brings the next sweep forward. */
  refresh(): void {
    this.#pause.abort();
    if (this.#overview && !this.#stop.signal.aborted)
      this.#publish({ ...this.#overview, ...this.#sources.mail() });
  }

  async stop(): Promise<void> {
    this.#stop.abort();
    this.#pause.abort();
    await this.#running;
  }

  async #run(): Promise<void> {
    const { signal } = this.#stop;
    while (!signal.aborted) {
      const startedAt = performance.now();
      this.#pause = new AbortController();
      await this.#publish(await this.#sweep().catch((error) => this.#afterFailure(error)));
      const pauseMs = Math.max(LEAST_PAUSE_MS, startedAt + SWEEP_MS - performance.now());
      const rest: Rest = (woken) => pause(pauseMs, woken);
      await (this.#sources.turns?.resting(rest, this.#pause.signal) ?? rest(this.#pause.signal));
      // After a refresh, the pane gets a moment to draw what was just done to it.
      if (this.#pause.signal.aborted) await pause(REACTION_MS, signal);
    }
  }

  async #sweep(): Promise<Overview> {
    const { agents, observations, noServer } = await this.#sources.survey();
    const frames = new Map([...observations].map(([key, { frame }]) => [key, frame]));
    const trouble = noServer && { code: noServer.code, detail: noServer.message };
    return { agents, frames, ...this.#sources.mail(), trouble };
  }

  /** With tmux hung, say, an agent that was idle may be anything by now. Every live one becomes `unknown`. */
  #afterFailure(error: unknown): Overview {
    const last = this.#overview ?? { agents: [], ...NO_MAIL };
    const unseen = (agent: Agent): Agent =>
      agent.state === 'exited' || agent.state === 'unknown'
        ? agent
        : { ...agent, ...NO_SCREEN, draftId: null, state: 'unknown', since: Date.now() };
    // Mail to hosts moves on, and raises alarms, on a machine that has no tmux at all.
    const mail = orElse<MailOverview>(last, isFailure, () => this.#sources.mail());
    const trouble = { code: isFailure(error) ? error.code : 'error', detail: messageOf(error) };
    return { ...mail, agents: last.agents.map(unseen), frames: new Map(), trouble };
  }

  #publish(next: Overview): unknown {
    const last = this.#overview;
    const overview: Overview = {
      agents: reusing(last?.agents, next.agents, ({ key }) => key),
      receipts: reusing(last?.receipts, next.receipts, ({ id }) => id),
      alarms: reusing(last?.alarms, next.alarms, ({ id, cause }) => `${id} ${cause}`),
      warnings: reusing(last?.warnings, next.warnings, ({ kind }) => kind),
      courier: next.courier,
      paused: next.paused,
      frames: last && hasSameFrames(last.frames, next.frames) ? last.frames : next.frames,
      trouble: last && isDeepStrictEqual(last.trouble, next.trouble) ? last.trouble : next.trouble,
    };
    if (hasSameFields(overview, last) || this.#stop.signal.aborted) return;
    this.#overview = overview;
    return this.#listener(overview);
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
