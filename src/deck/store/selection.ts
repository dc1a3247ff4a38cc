import type { Api } from '../../api/api.ts';
import type { Agent } from '../../fleet/agent.ts';
import { clamp } from '../geometry.ts';
import { loadPreferences, type Preferences, savePreferences } from '../preferences.ts';
import { needOf, nextInRound } from '../select/attention.ts';
import { listedAgents, matchingAgents, orderedAgents } from '../select/listed.ts';
import { findAgent, refOf } from './agent-refs.ts';
import type { AgentRef, Slice } from './state.ts';

export interface SelectionSlice extends Pick<Preferences, 'order' | 'grouped'> {
  /** It stays on an agent that has exited, so the next message cannot go to the agent that takes its row. */
  selected: AgentRef | null;
  marked: AgentRef[];
  /** What `selectNextProblem` has shown since the operator last chose an agent by hand. */
  round: string[];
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
  toggleGroups(): void;
  filterBy(filter: string): void;
  scrollScreenTo(rows: number): void;
}

/** The item `by` places from the current one, stopping at the ends. With no current one, counts from the top. */
export function step<Item>(items: Item[], isCurrent: (item: Item) => boolean, by: number): Item | undefined {
  return items[clamp(items.findIndex(isCurrent) + by, 0, items.length - 1)];
}

export const selectionSlice =
  ({ home }: Pick<Api, 'home'>): Slice<SelectionSlice> =>
  (set, get) => {
    const { order, grouped } = loadPreferences(home);
    const isSelected = ({ key }: Agent): boolean => key === get().selected?.key;
    const isMarked = (agent: Agent): boolean => get().marked.some(({ key }) => key === agent.key);

    function prefer(change: Partial<Preferences>): void {
      set(change);
      savePreferences(home, change);
    }

    return {
      selected: null,
      marked: [],
      order,
      grouped,
      round: [],
      filter: '',
      screenScroll: 0,

      select(agent) {
        set({ selected: refOf(agent), screenScroll: 0, round: [] });
        get().markSelectedRead();
      },

      moveSelection(by) {
        const agent = step(listedAgents(get()), isSelected, by);
        if (agent) get().select(agent);
      },

      selectNextProblem() {
        const state = get();
        const next = nextInRound(state, orderedAgents(state));
        if (next) {
          state.select(next.agent);
          return set({ round: next.round });
        }
        const agent = findAgent(state, state.selected);
        state.inform(
          agent && needOf(state, agent) !== 'nothing' ? 'Nobody else needs you.' : 'Nobody needs you.',
        );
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

      toggleOrder: () => prefer({ order: get().order === 'name' ? 'attention' : 'name' }),

      toggleGroups() {
        prefer({ grouped: !get().grouped });
        get().inform(get().grouped ? 'Grouped by repository, where there are several.' : 'Not grouped.');
      },

      filterBy(filter) {
        set({ filter });
        const found = matchingAgents(get());
        if (filter && found[0] && !found.some(isSelected)) get().select(found[0]);
      },

      scrollScreenTo: (screenScroll) => set({ screenScroll }),
    };
  };
