import type { Agent } from '../../fleet/agent.ts';
import { dialogOnShow } from '../select/answerable.ts';
import { needOf } from '../select/attention.ts';
import { isWaiting } from '../select/counts.ts';
import { waitsForAnswer } from '../select/dialog.ts';
import { readingOf } from '../select/reading.ts';
import { agentsOf, findAgent, refOf } from '../store/agent-refs.ts';
import type { DeckState } from '../store/state.ts';
import { type Binding, type Controls, movement } from './binding.ts';
import { DIALOG_KEYS } from './dialog.ts';

function whenAgentsExist(binding: Binding): Binding {
  return { ...binding, when: (state) => agentsOf(state).length > 0 };
}

function selectedIs(test: (agent: Agent, state: DeckState) => boolean): (state: DeckState) => boolean {
  return (state) => {
    const agent = findAgent(state, state.selected);
    return agent !== undefined && test(agent, state);
  };
}

const showsDraft = selectedIs(({ state, stuck }) => state === 'draft' || (stuck && state === 'busy'));

/** The rules for a search box, a viewer and the like: `scrolled`, but no amount of scrolling closes them. */
const VIEW_RULES = ['search', 'block-viewer', 'focus-elsewhere', 'transcript-view', 'agents-view'];

function hasViewOpen(agent: Agent, state: DeckState): boolean {
  return agent.state === 'scrolled' && VIEW_RULES.includes(readingOf(state, agent.key)?.rule ?? '');
}

function othersNeedYou(state: DeckState): boolean {
  return agentsOf(state).some(
    (agent) => agent.key !== state.selected?.key && needOf(state, agent) !== 'nothing',
  );
}

/** Marks choose only a message's recipients. Every other key acts on the selected agent. */
function onSelected(act: (state: DeckState, agent: Agent, controls: Controls) => unknown): Binding['run'] {
  return (state, controls) => {
    const agent = findAgent(state, state.selected);
    if (agent && agent.state !== 'exited') act(state, agent, controls);
    else state.notify(`${state.selected?.name} has gone.`);
  };
}

const PANE_KEYS: Binding[] = [
  {
    keys: ['t'],
    help: 'Type in the pane, until Ctrl-] or its dialog closes',
    hint: ['t', 'type in pane'],
    suggested: selectedIs(
      (agent, state) =>
        (waitsForAnswer(agent) && !dialogOnShow(state)) ||
        agent.state === 'unknown' ||
        hasViewOpen(agent, state),
    ),
    run: onSelected((state, agent) =>
      waitsForAnswer(agent) ? state.typeAtDialog(agent) : state.startTyping(agent),
    ),
  },
  {
    keys: ['s'],
    help: 'Submit the draft in its box, after a yes',
    hint: ['s', 'submit'],
    suggested: showsDraft,
    run: onSelected((state, agent) => state.askAboutDraft(agent, 'submit')),
  },
  {
    keys: ['x'],
    help: 'Clear the draft in its box, after a yes',
    hint: ['x', 'clear'],
    suggested: showsDraft,
    run: onSelected((state, agent) => state.askAboutDraft(agent, 'clear')),
  },
  {
    keys: ['b'],
    help: 'Return a scrolled pane to the bottom',
    hint: ['b', 'to bottom'],
    suggested: selectedIs((agent, state) => agent.state === 'scrolled' && !hasViewOpen(agent, state)),
    run: onSelected((state, agent) => state.unscroll(agent)),
  },
  {
    keys: ['g'],
    help: 'Go to the pane',
    hint: ['g', 'go to pane'],
    run: onSelected((state, agent, controls) => state.visit(agent, controls)),
  },
];

const MAIN_KEYS: Binding[] = [
  ...movement('agents', 'select', (state, by) => state.moveSelection(by)),
  {
    keys: ['n'],
    help: 'Select the next that needs you, by urgency',
    hint: ['n', 'next'],
    suggested: othersNeedYou,
    run: (state) => state.selectNextProblem(),
  },
  {
    keys: ['enter'],
    help: 'Write to the marked, or else the selected',
    hint: ['enter', 'compose'],
    run: (state) => state.compose(),
  },
  {
    keys: ['v'],
    help: 'View its conversation',
    hint: ['v', 'conversation'],
    run: (state) => state.selected && state.openConversation(state.selected),
  },
];

const FLEET_KEYS: Binding[] = [
  {
    keys: ['esc'],
    help: 'Drop the filter, or else the marks',
    hint: ['esc', 'reset'],
    suggested: ({ filter, marked }) => filter !== '' || marked.length > 0,
    run: (state) => (state.filter ? state.filterBy('') : state.clearMarks()),
  },
  {
    keys: ['space'],
    help: 'Mark or unmark, to write to several',
    hint: ['space', 'mark'],
    run: (state) => state.toggleMark(),
  },
  { keys: ['a'], help: 'Mark all that the filter shows, or none', run: (state) => state.toggleMarkAll() },
  {
    keys: ['/'],
    help: 'Filter by name, kind, state, folder, branch or task',
    hint: ['/', 'filter'],
    run: (state) => state.askFilter(),
  },
  { keys: ['o'], help: 'Order by attention, or by name', run: (state) => state.toggleOrder() },
  { keys: ['O'], help: 'Group by repository, or stop', run: (state) => state.toggleGroups() },
  ...PANE_KEYS.map((binding) => ({ ...binding, ignoredInText: true })),
  {
    keys: ['c'],
    help: 'Copy its last answer',
    ignoredInText: true,
    run: onSelected((state, agent, controls) => state.copyLastReply(agent, controls.copy)),
  },
  { keys: ['r'], help: 'Rename', run: onSelected((state, agent) => state.askName(refOf(agent))) },
];

/** In the order of the footer, which drops from the end. */
export const AGENT_KEYS: Binding[] = [
  {
    keys: ['A'],
    help: 'Acknowledge the alarms in view',
    hint: ['A', 'acknowledge'],
    ignoredInText: true,
    suggested: ({ overview }) => Boolean(overview?.alarms.length || overview?.warnings.length),
    run: (state) => void state.acknowledgeAlarms(),
  },
  ...[...DIALOG_KEYS, ...MAIN_KEYS].map(whenAgentsExist),
  {
    keys: ['i'],
    help: 'Open the inbox',
    hint: ['i', 'inbox'],
    suggested: ({ overview }) => Boolean(overview?.receipts.some(isWaiting)),
    run: (state) => state.openInbox(),
  },
  ...FLEET_KEYS.map(whenAgentsExist),
  {
    keys: ['tab'],
    help: 'Browse the receipts',
    hint: ['tab', 'receipts'],
    when: ({ overview }) => Boolean(overview?.receipts.length),
    run: (state) => state.browseReceipts(),
  },
  {
    keys: ['T'],
    help: 'Track an agent behind ssh or the like, or stop',
    ignoredInText: true,
    run: (state) => void state.openTrackPicker(),
  },
  { keys: ['q'], help: 'Quit', hint: ['q', 'quit'], run: (_, controls) => controls.quit() },
  { keys: ['?'], help: 'Show every key', hint: ['?', 'help'], run: (state) => state.focusOn('help') },
];
