import { choose } from './choices.ts';
import type { FleetSlice, Slice } from './state.ts';

export function fleetSlice(clock: () => number): Slice<FleetSlice> {
  return (set) => ({
    overview: null,
    now: clock(),
    observe(overview) {
      const [first] = overview.agents;
      set(({ selected }) => ({
        overview,
        now: clock(),
        selected: selected ?? (first ? choose(first) : null),
      }));
    },
    tick: () => set({ now: clock() }),
  });
}
