import { setImmediate } from 'node:timers/promises';
import { exists, processTable } from '../processes/processes.ts';
import type { ProcessTable } from '../processes/table.ts';
import { hasSameFields } from '../same.ts';
import { type Capture, capturePanes, listPanes, type Pane, pulseOf, takePulses } from '../tmux/panes.ts';
import type { Tmux } from '../tmux/tmux.ts';
import { occupantOf } from './occupant.ts';
import { type Sighting, sight } from './sighting.ts';

/** A pulse shows output, but not a new name, folder or size. A full list does, and costs several times more. */
const RELIST_MS = 8000;
/** Panes read between two turns of the event loop, so that a key in the deck never waits behind them all. */
const SLICE = 6;

interface Known {
  pane: Pane;
  /** When the look began that last examined it. */
  lookedAt: number;
  sighting: Sighting | undefined;
}

export interface Sweep {
  /** In tmux's order. */
  present: Sighting[];
  otherPanes: Pane[];
  /** Panes were listed in full, so names and folders may have changed. */
  wasListed: boolean;
}

/** Looks at a whole server again and again, and each time reads only the panes that can have changed. */
export class Sweeper {
  readonly #tmux: Tmux;
  #known = new Map<string, Known>();
  #listedAt = 0;

  constructor(tmux: Tmux) {
    this.#tmux = tmux;
  }

  /** Makes the next sweep list in full. */
  relist(): void {
    this.#listedAt = 0;
  }

  async sweep(): Promise<Sweep> {
    const at = Date.now();
    const pulsed = Math.abs(at - this.#listedAt) < RELIST_MS ? await this.#pulse() : undefined;
    const { panes, captures } = pulsed ?? {
      panes: await listPanes(this.#tmux),
      captures: new Map<string, Capture>(),
    };
    if (!pulsed) this.#listedAt = at;

    const stale = panes.filter((pane) => !this.#isSettled(pane) || (!pulsed && this.#diedSilently(pane)));
    const unread = stale.filter(({ id }) => !captures.has(id));
    const table = lazyProcessTable();
    const inhabited = unread
      .filter((pane) => this.#known.get(pane.id)?.sighting ?? occupantOf(pane, table()))
      .map(({ id }) => id);
    for (const [id, capture] of await capturePanes(this.#tmux, inhabited)) captures.set(id, capture);
    const fresh = await this.#sight([...captures.values()], at, pulsed !== undefined);

    const isStale = new Set(stale);
    const known = panes.map((pane): Known => {
      const last = this.#known.get(pane.id)?.sighting;
      if (!isStale.has(pane))
        return { pane, lookedAt: at, sighting: last && Object.assign({}, last, { pane, at }) };
      return { pane: captures.get(pane.id)?.pane ?? pane, lookedAt: at, sighting: fresh.get(pane.id) };
    });
    this.#known = new Map(known.map((each) => [each.pane.id, each]));
    return {
      present: known.flatMap(({ sighting }) => sighting ?? []),
      otherPanes: known.filter(({ sighting }) => !sighting).map(({ pane }) => pane),
      wasListed: !pulsed,
    };
  }

  /**
   * The known panes, brought up to date by one tmux process, which also captures those that were just active.
   * Undefined where a pane has come, gone, died or changed its mode.
   */
  async #pulse(): Promise<{ panes: Pane[]; captures: Map<string, Capture> } | undefined> {
    const known = [...this.#known.values()];
    const active = known
      .filter(({ pane, sighting }) => sighting && !this.#isSettled(pane))
      .map(({ pane }) => pane.id);
    const { pulses, captures } = await takePulses(this.#tmux, active);
    if (pulses.size !== known.length) return undefined;
    const panes: Pane[] = [];
    for (const { pane } of known) {
      const pulse = pulses.get(pane.id);
      if (pulse?.flags !== pulseOf(pane).flags) return undefined;
      panes.push(pulse.activity === pane.activity ? pane : { ...pane, activity: pulse.activity });
    }
    return { panes, captures };
  }

  async #sight(captures: Capture[], at: number, trustsOccupants: boolean): Promise<Map<string, Sighting>> {
    const sightings = new Map<string, Sighting>();
    // A new one, read after the screens.
    const table = lazyProcessTable();
    for (const [index, capture] of captures.entries()) {
      if (index % SLICE === SLICE - 1) await setImmediate();
      const { id, facts } = capture.pane;
      const last = this.#known.get(id)?.sighting;
      // Nothing is written on the strength of a sweep, so it need not walk the processes of every streaming pane.
      const isSame =
        trustsOccupants &&
        last?.pane.facts.pane_current_command === facts.pane_current_command &&
        exists(last.pid);
      const occupant = isSame ? last : occupantOf(capture.pane, table());
      if (occupant) sightings.set(id, sight(occupant, capture, at, last));
    }
    return sightings;
  }

  #diedSilently({ id }: Pane): boolean {
    const sighting = this.#known.get(id)?.sighting;
    return sighting !== undefined && !exists(sighting.pid);
  }

  /** Activity is counted in whole seconds, so a look settles a pane only if it began in a later second. */
  #isSettled(pane: Pane): boolean {
    const last = this.#known.get(pane.id);
    return (
      last !== undefined &&
      pane.activity < Math.floor(last.lookedAt / 1000) &&
      (pane === last.pane ||
        (pane.activity === last.pane.activity &&
          pane.server === last.pane.server &&
          pane.pid === last.pane.pid &&
          pane.dead === last.pane.dead &&
          hasSameFields(pane.facts, last.pane.facts)))
    );
  }
}

/** Where there is no /proc a table costs a `ps`, and most sweeps need none. */
function lazyProcessTable(): () => ProcessTable {
  let table: ProcessTable | undefined;
  return () => {
    table ??= processTable();
    return table;
  };
}
