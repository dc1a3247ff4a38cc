import type { Api } from '../../api/api.ts';
import type { Overview } from '../../machines/watcher.ts';
import { loadPreferences, savePreferences } from '../preferences.ts';
import { orderedAgents } from '../select/listed.ts';
import { followTurns, isNew, type Seen, type Turns, withSeen } from '../unread.ts';
import { agentsOf, findAgent, refOf } from './agent-refs.ts';
import type { Slice } from './state.ts';

export interface FleetSlice {
  /** null until the agents have first been listed. */
  overview: Overview | null;
  profiles: Api['profiles'];
  turns: Turns;
  seen: Seen;
  now: number;
  observe(overview: Overview): void;
  /** The selected agent's screen is on show, so its last turn is no longer new. */
  markSelectedRead(): void;
  tick(): void;
}

export function fleetSlice(
  api: Pick<Api, 'home' | 'markRead' | 'profiles'>,
  clock: () => number,
): Slice<FleetSlice> {
  return (set, get) => ({
    overview: null,
    profiles: api.profiles,
    turns: new Map(),
    seen: loadPreferences(api.home).seen,
    now: clock(),

    observe(overview) {
      const first = get().selected ?? orderedAgents({ ...get(), overview })[0];
      const selected = get().selected ?? (first ? refOf(first) : null);
      set({
        overview,
        selected,
        now: clock(),
        turns: followTurns(get().turns, overview.agents, selected?.key),
      });
      get().markSelectedRead();
      get().stopTypingIfDone();
    },

    markSelectedRead() {
      const state = get();
      const agent = findAgent(state, state.selected);
      if (!agent || !isNew(state, agent)) return;
      const seen = withSeen(state.seen, agent, agentsOf(state));
      set({ seen, turns: followTurns(state.turns, agentsOf(state), agent.key) });
      api.markRead(agent.key);
      if (agent.host) savePreferences(api.home, { seen });
    },

    tick: () => set({ now: clock() }),
  });
}
