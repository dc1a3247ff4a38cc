import { setImmediate } from 'node:timers/promises';
import { hasSameFields } from '../system/collections.ts';
import { exists, lazyProcessTable } from '../system/processes/processes.ts';
import { type Moment, momentOn, systemClock } from '../system/time.ts';
import {
  activityOf,
  type Capture,
  capturePanes,
  listPanes,
  type Pane,
  pollPanes,
} from '../system/tmux/panes.ts';
import type { Tmux } from '../system/tmux/tmux.ts';
import { agentIn, findAgent } from './agent-process.ts';
import { type Observation, observe, seemsToRunStill } from './observation.ts';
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

interface Seen {
  panes: Pane[];
  /** Those that came with the same call. */
  captures: Map<string, Capture>;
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
  #isOutdated = false;

  constructor(tmux: Tmux, profiles: Profiles) {
    this.#profiles = profiles;
    this.#tmux = tmux;
  }

  /** Makes the next sweep list in full. */
  relist(): void {
    this.#listedAt = 0;
  }

  /** Makes the next sweep read every pane, as the first did. */
  startAfresh(): void {
    this.#isOutdated = true;
  }

  async sweep(): Promise<Sweep> {
    if (this.#isOutdated) {
      this.#isOutdated = false;
      this.#known = new Map();
      this.relist();
    }
    const moment = momentOn(systemClock);
    const { at } = moment;
    const isFresh = Math.abs(at - this.#listedAt) < RELIST_MS;
    const polled = isFresh ? await this.#poll() : undefined;
    const seen = polled ?? { panes: await listPanes(this.#tmux), captures: new Map<string, Capture>() };
    if (!polled) this.#listedAt = at;
    const known = await this.#examine(seen, moment, { wasListed: !polled });
    this.#known = new Map(known.map((each) => [each.pane.id, each]));
    return {
      running: known.flatMap(({ observation }) => observation ?? []),
      otherPanes: known.filter(({ observation }) => !observation).map(({ pane }) => pane),
      wasListed: !polled,
    };
  }

  /** Reads the screens and processes of those panes that can have changed. */
  async #examine(
    { panes, captures }: Seen,
    moment: Moment,
    { wasListed }: { wasListed: boolean },
  ): Promise<Known[]> {
    const { at } = moment;
    const stale = panes.filter(
      (pane) =>
        !this.#isSettled(pane) || this.#hasEditorClosed(pane) || (wasListed && this.#diedSilently(pane)),
    );
    const unread = stale.filter(({ id }) => !captures.has(id));
    const table = lazyProcessTable();
    const withAgents = unread
      .filter((pane) => this.#known.get(pane.id)?.observation ?? findAgent(pane, table(), this.#profiles))
      .map(({ id }) => id);
    for (const [id, capture] of await capturePanes(this.#tmux, withAgents)) captures.set(id, capture);
    const fresh = await this.#observe([...captures.values()], moment, !wasListed);

    const isStale = new Set(stale);
    return panes.map((pane): Known => {
      const last = this.#known.get(pane.id)?.observation;
      if (!isStale.has(pane))
        return { pane, lookedAt: at, observation: last && Object.assign({}, last, { pane }, moment) };
      // A capture names whichever of the pane's sessions was used last.
      const { session, otherSessions, windowIndex } = pane;
      const sessions = { session, otherSessions, windowIndex };
      const captured = { ...(captures.get(pane.id)?.pane ?? pane), ...sessions };
      const seen = fresh.get(pane.id);
      return {
        pane: captured,
        lookedAt: at,
        observation: seen && { ...seen, pane: { ...seen.pane, ...sessions } },
      };
    });
  }

  /**
   * The known panes, brought up to date by one tmux process, which also captures those that were just active.
   * Undefined where a pane has come, gone, died or changed its mode.
   */
  async #poll(): Promise<Seen | undefined> {
    const known = [...this.#known.values()];
    const active = known
      .filter(({ pane, observation }) => observation && !this.#isSettled(pane))
      .map(({ pane }) => pane.id);
    const { activities, captures } = await pollPanes(this.#tmux, active);
    if (activities.size !== known.length) return undefined;
    const panes: Pane[] = [];
    for (const { pane } of known) {
      const polledPane = activities.get(pane.id);
      if (polledPane?.flags !== activityOf(pane).flags) return undefined;
      panes.push(polledPane.activity === pane.activity ? pane : { ...pane, activity: polledPane.activity });
    }
    return { panes, captures };
  }

  async #observe(
    captures: Capture[],
    moment: Moment,
    reusesProcesses: boolean,
  ): Promise<Map<string, Observation>> {
    const observations = new Map<string, Observation>();
    // A new one, read after the screens.
    const table = lazyProcessTable();
    for (const [index, capture] of captures.entries()) {
      if (index % SLICE === SLICE - 1) await setImmediate();
      const { id, activity } = capture.pane;
      const last = this.#known.get(id)?.observation;
      // A send takes its own look before it writes, so a sweep need not walk the processes of every streaming pane.
      // The look that settles a pane does: an editor may have opened, with nothing on the screen to say so.
      const isSame =
        reusesProcesses &&
        activity >= Math.floor(moment.at / 1000) &&
        last !== undefined &&
        seemsToRunStill(last, capture.pane);
      const agentProcess = isSame ? last : agentIn(capture.pane, table(), this.#profiles);
      if (agentProcess) observations.set(id, observe(agentProcess, capture, moment, last));
    }
    return observations;
  }

  #hasEditorClosed({ id }: Pane): boolean {
    const editor = this.#known.get(id)?.observation?.editor;
    return editor !== undefined && !exists(editor);
  }

  #diedSilently({ id }: Pane): boolean {
    const observation = this.#known.get(id)?.observation;
    return observation !== undefined && !exists(observation.pid);
  }

  /** Activity is counted in whole seconds, so a look settles a pane only if it began in a later second. */
  #isSettled(pane: Pane): boolean {
    const last = this.#known.get(pane.id);
    return (
      last !== undefined &&
      // The file can change after the last output.
      !(last.observation && isBusyByStatus(last.observation.reading)) &&
      pane.activity < Math.floor(last.lookedAt / 1000) &&
      (pane === last.pane ||
        (pane.activity === last.pane.activity &&
          pane.server === last.pane.server &&
          pane.pid === last.pane.pid &&
          pane.tracking === last.pane.tracking &&
          pane.dead === last.pane.dead &&
          hasSameFields(pane.facts, last.pane.facts)))
    );
  }
}
