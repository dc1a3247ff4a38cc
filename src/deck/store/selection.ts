import type { Agent } from '../../fleet/agent.ts';
import { clamp } from '../geometry.ts';
import { isProblem, needOf } from '../select/attention.ts';
import { listedAgents, matchingAgents, orderedAgents } from '../select/listed.ts';
import { followTurns } from '../turns.ts';
import { agentsOf, findAgent, refOf } from './agent-refs.ts';
import type { AgentRef, Slice } from './state.ts';

export interface SelectionSlice {
  /** It stays on an agent that has exited, so the next message cannot go to the agent that takes its row. */
  selected: AgentRef | null;
  marked: AgentRef[];
  order: 'session' | 'attention';
  filter: string;
  /** How many rows the wheel has moved the view of the selected screen up from its input box. */
  screenScroll: number;
  select(agent: AgentRef): void;
  moveSelection(by: number): void;
  selectNextProblem(): void;
  toggleMark(): void;
  toggleMarkAll(): void;
  clearMarks(): void;
  toggleOrder(): void;
  filterBy(filter: string): void;
  scrollScreenTo(rows: number): void;
}

/** The item `by` places from the current one, stopping at the ends. With no current one, counts from the top. */
export function step<Item>(items: Item[], isCurrent: (item: Item) => boolean, by: number): Item | undefined {
  return items[clamp(items.findIndex(isCurrent) + by, 0, items.length - 1)];
}

export const selectionSlice: Slice<SelectionSlice> = (set, get) => {
  const isSelected = ({ key }: Agent): boolean => key === get().selected?.key;
  const isMarked = (agent: Agent): boolean => get().marked.some(({ key }) => key === agent.key);

  return {
    selected: null,
    marked: [],
    order: 'session',
    filter: '',
    screenScroll: 0,

    select: ({ key, name }) =>
      set((state) => ({
        selected: { key, name },
        screenScroll: 0,
        turns: followTurns(state.turns, agentsOf(state), key),
      })),

    moveSelection(by) {
      const agent = step(listedAgents(get()), isSelected, by);
      if (agent) get().select(agent);
    },

    selectNextProblem() {
      const state = get();
      const agents = orderedAgents(state);
      const next = agents.findIndex(isSelected) + 1;
      const round = [...agents.slice(next), ...agents.slice(0, next)];
      const agent =
        round.find((agent) => isProblem(needOf(state, agent))) ??
        round.find((agent) => needOf(state, agent) === 'finished');
      if (!agent) state.inform('Nobody needs you.');
      else if (isSelected(agent)) state.inform('Nobody else needs you.');
      else state.select(agent);
    },

    toggleMark() {
      const { marked, selected } = get();
      const agent = findAgent(get(), selected);
      if (!agent) return;
      set({
        marked: isMarked(agent) ? marked.filter(({ key }) => key !== agent.key) : [...marked, refOf(agent)],
      });
    },

    toggleMarkAll() {
      const live = matchingAgents(get()).filter(({ state }) => state !== 'exited');
      const unmarked = live.filter((agent) => !isMarked(agent));
      set({ marked: unmarked.length > 0 ? [...get().marked, ...unmarked.map(refOf)] : [] });
    },

    clearMarks: () => set({ marked: [] }),

    toggleOrder: () => set({ order: get().order === 'session' ? 'attention' : 'session' }),

    filterBy(filter) {
      set({ filter });
      const found = matchingAgents(get());
      if (filter && found[0] && !found.some(isSelected)) get().select(found[0]);
    },

    scrollScreenTo: (screenScroll) => set({ screenScroll }),
  };
};
