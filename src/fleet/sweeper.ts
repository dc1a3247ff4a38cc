import { setImmediate } from 'node:timers/promises';
import { hasSameFields } from '../system/collections.ts';
import { once } from '../system/memo.ts';
import { exists, processTable } from '../system/processes/processes.ts';
import { type Moment, momentOn, systemClock } from '../system/time.ts';
import { capturePanes, listPanes, type Pane, type Polled, pollPanes } from '../system/tmux/panes.ts';
import type { Tmux } from '../system/tmux/tmux.ts';
import { findAgent } from './agent-process.ts';
import { hasSameProcess, type Observation, observerAt } from './observation.ts';
import type { Profiles } from './profiles.ts';
import { isBusyByStatus } from './transcripts/locate.ts';

/** A poll shows which panes have new output, but no new name, folder or size. A full list costs several times more. */
const RELIST_MS = 8000;
/** Panes read between two turns of the event loop, so that a key in the deck never waits behind them all. */
const SLICE = 6;

interface Known {
  pane: Pane;
  /** When the look began that last examined it. */
  lookedAt: number;
  observation: Observation | undefined;
}

export interface Sweep {
  /** In tmux's order. */
  running: Observation[];
  otherPanes: Pane[];
  /** Panes were listed in full, so names and folders may have changed. */
  wasListed: boolean;
}

/** Looks at a whole server again and again, and each time reads only the panes that can have changed. */
export class Sweeper {
  readonly #tmux: Tmux;
  readonly #profiles: Profiles;
  #known = new Map<string, Known>();
  #listedAt = 0;

  constructor(tmux: Tmux, profiles: Profiles) {
    this.#tmux = tmux;
    this.#profiles = profiles;
  }

  async sweep(): Promise<Sweep> {
    const moment = momentOn(systemClock);
    const polled = Math.abs(moment.at - this.#listedAt) < RELIST_MS ? await this.#poll() : undefined;
    const wasListed = !polled;
    const seen = polled ?? { panes: await listPanes(this.#tmux), captures: new Map() };
    if (wasListed) this.#listedAt = moment.at;
    const known = await this.#examine(seen, moment, wasListed);
    this.#known = new Map(known.map((each) => [each.pane.id, each]));
    return {
      running: known.flatMap(({ observation }) => observation ?? []),
      otherPanes: known.filter(({ observation }) => !observation).map(({ pane }) => pane),
      wasListed,
    };
  }

  /** Makes the next sweep list in full. */
  relist(): void {
    this.#listedAt = 0;
  }

  /** The same tmux process captures the agents that were just active. */
  #poll(): Promise<Polled | undefined> {
    const panes = [...this.#known.values()].map(({ pane }) => pane);
    const active = panes.filter((pane) => this.#lastIn(pane) && !this.#isSettled(pane)).map(({ id }) => id);
    return pollPanes(this.#tmux, panes, active);
  }

  /** Reads the screens and processes of those panes that can have changed. */
  async #examine({ panes, captures }: Polled, moment: Moment, wasListed: boolean): Promise<Known[]> {
    const stale = new Set(panes.filter((pane) => this.#isStale(pane, wasListed)));
    const table = once(processTable);
    const unread = [...stale]
      .filter(({ id }) => !captures.has(id))
      .filter((pane) => this.#lastIn(pane) ?? findAgent(pane, table(), this.#profiles))
      .map(({ id }) => id);
    for (const [id, capture] of await capturePanes(this.#tmux, unread)) captures.set(id, capture);

    const observe = observerAt(moment, this.#profiles);
    const lookedAt = moment.at;
    const known: Known[] = [];
    let read = 0;
    for (const listed of panes) {
      const [last, capture] = [this.#lastIn(listed), captures.get(listed.id)];
      if (!stale.has(listed) || !capture) {
        const kept =
          last && !stale.has(listed) ? Object.assign({}, last, { pane: listed }, moment) : undefined;
        known.push({ pane: listed, lookedAt, observation: kept });
        continue;
      }
      if (++read % SLICE === 0) await setImmediate();
      // A capture names whichever of the pane's sessions was used last.
      const { session, otherSessions, windowIndex } = listed;
      const pane = { ...capture.pane, session, otherSessions, windowIndex };
      // A send takes its own look before it writes, so a sweep need not walk the processes of every streaming pane.
      // The look that settles a pane does: an editor may have opened, with nothing on the screen to say so.
      const isScreenOnly = !wasListed && pane.activity >= Math.floor(lookedAt / 1000);
      known.push({ pane, lookedAt, observation: observe({ ...capture, pane }, last, isScreenOnly) });
    }
    return known;
  }

  #lastIn({ id }: Pane): Observation | undefined {
    return this.#known.get(id)?.observation;
  }

  /** An editor can close, and an agent die, with no output. */
  #isStale(pane: Pane, wasListed: boolean): boolean {
    const last = this.#lastIn(pane);
    if (last?.editor !== undefined && !exists(last.editor)) return true;
    return !this.#isSettled(pane) || (wasListed && last !== undefined && !exists(last.pid));
  }

  /** Activity is counted in whole seconds, so a look settles a pane only if it began in a later second. */
  #isSettled(pane: Pane): boolean {
    const last = this.#known.get(pane.id);
    if (!last || pane.activity >= Math.floor(last.lookedAt / 1000)) return false;
    // Cline's status file can change after its last output.
    if (last.observation && isBusyByStatus(last.observation.reading)) return false;
    const old = last.pane;
    return (
      pane.activity === old.activity && hasSameProcess(pane, old) && hasSameFields(pane.facts, old.facts)
    );
  }
}
