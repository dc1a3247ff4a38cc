import type { Overview } from '../../fleet/watcher.ts';
import { followTurns, type Turns } from '../turns.ts';
import { refOf } from './agent-refs.ts';
import type { Slice } from './state.ts';

export interface FleetSlice {
  /** null until the agents have first been listed. */
  overview: Overview | null;
  turns: Turns;
  now: number;
  observe(overview: Overview): void;
  tick(): void;
}

export function fleetSlice(clock: () => number): Slice<FleetSlice> {
  return (set, get) => ({
    overview: null,
    turns: new Map(),
    now: clock(),

    observe(overview) {
      const [first] = overview.agents;
      const selected = get().selected ?? (first ? refOf(first) : null);
      set({
        overview,
        selected,
        now: clock(),
        turns: followTurns(get().turns, overview.agents, selected?.key),
      });
      get().stopTypingIfGone();
    },

    tick: () => set({ now: clock() }),
  });
}
