import { clamp } from '../geometry.ts';
import { agentsOf, choose, findAgent } from './choices.ts';
import type { SelectionSlice, Slice } from './state.ts';

/** The item `by` places from the current one, stopping at the ends. With no current one, counts from the top. */
export function step<Item>(items: Item[], isCurrent: (item: Item) => boolean, by: number): Item | undefined {
  return items[clamp(items.findIndex(isCurrent) + by, 0, items.length - 1)];
}

export const selectionSlice: Slice<SelectionSlice> = (set, get) => ({
  selected: null,
  marked: [],

  moveSelection(by) {
    const agent = step(agentsOf(get()), ({ key }) => key === get().selected?.key, by);
    if (agent) set({ selected: choose(agent) });
  },

  toggleMark() {
    const { marked, selected } = get();
    const agent = findAgent(get(), selected);
    if (!agent) return;
    const others = marked.filter(({ key }) => key !== agent.key);
    set({ marked: others.length < marked.length ? others : [...marked, choose(agent)] });
  },

  clearMarks: () => set({ marked: [] }),
});
