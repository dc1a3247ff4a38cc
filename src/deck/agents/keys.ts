import type { Agent } from '../../fleet/agent.ts';
import { type Binding, type Mode, movement } from '../shared/mode.ts';
import { backToList, type Deck, notify } from '../shared/slice.ts';
import * as agents from './actions.ts';
import { needOf } from './attention.ts';
import { visibleRows } from './list.ts';
import { type AgentsState, agentsOf, selectedAgent } from './slice.ts';

export function selectedIs<State extends AgentsState>(
  test: (agent: Agent, state: State) => boolean,
): (state: State) => boolean {
  return (state) => {
    const agent = selectedAgent(state);
    return agent !== undefined && test(agent, state);
  };
}

/** Marks choose only a message's recipients. Every other key acts on the selected agent. */
export function onSelected<State extends AgentsState>(
  act: (deck: Deck<State>, agent: Agent) => unknown,
): Binding<State>['run'] {
  return (deck) => {
    const agent = selectedAgent(deck.get());
    if (agent && agent.state !== 'exited') act(deck, agent);
    else notify(deck, `${deck.get().selected?.name} has gone.`);
  };
}

function othersNeedYou(state: AgentsState): boolean {
  return agentsOf(state).some(
    (agent) => agent.key !== state.selected?.key && needOf(state, agent) !== 'nothing',
  );
}

export const SELECTING: Binding<AgentsState>[] = [
  ...movement('agents', 'select', agents.moveSelection),
  {
    keys: ['n'],
    help: 'Select the next that needs you, by urgency',
    hint: 'next',
    suggested: othersNeedYou,
    run: agents.selectNextProblem,
  },
];

export const ARRANGING: Binding<AgentsState>[] = [
  {
    keys: ['esc'],
    help: 'Drop the filter, or else the marks',
    hint: 'reset',
    suggested: ({ filter, marked }) => filter !== '' || marked.length > 0,
    run: ({ get, set }) => set(get().filter ? { filter: '' } : { marked: [] }),
  },
  { keys: ['space'], help: 'Mark or unmark, to write to several', hint: 'mark', run: agents.toggleMark },
  { keys: ['a'], help: 'Mark all that the filter shows, or none', run: agents.toggleMarkAll },
  {
    keys: ['/'],
    help: 'Filter by name, kind, state, folder, branch or task',
    hint: 'filter',
    run: agents.askFilter,
  },
  { keys: ['o'], help: 'Order by attention, or by name', run: agents.toggleOrder },
  { keys: ['O'], help: 'Group by repository, or stop', run: agents.toggleGroups },
];

export const RENAME: Binding<AgentsState> = { keys: ['r'], help: 'Rename', run: onSelected(agents.askName) };

/** Its keys come from every feature, so the key table lists them. */
export const AGENT_LIST: Omit<Mode<AgentsState>, 'keys'> = {
  title: 'Agent list',
  click(deck, y) {
    const row = visibleRows(deck.get())[y];
    if (row) agents.select(deck, row.agent);
    backToList(deck);
  },
  wheel(deck, by) {
    // While a message to api is being written, the preview must not change to web's screen.
    if (deck.get().focus !== 'composer') agents.moveSelection(deck, by);
  },
};
