import type { DialogOption } from '../../agents/reading.ts';
import type { Agent } from '../../fleet/agent.ts';
import { inside } from '../geometry.ts';
import { findAgent } from '../store/agent-refs.ts';
import type { DeckState } from '../store/state.ts';
import { dialogOf, isAtLimit, selectDialog } from './dialog.ts';
import { selectLayout } from './layout.ts';

function isWhole(state: DeckState): boolean {
  const dialog = selectDialog(state);
  const rect = dialog && selectLayout(state)?.dialog;
  return Boolean(rect && !dialog.subjectCut && inside(rect).height >= dialog.rows.length);
}

/** Names the dialog whose question, subject and options are all on screen, if there is one. */
export function dialogOnShow(state: DeckState): string | null {
  const agent = findAgent(state, state.selected);
  return agent && isWhole(state) ? `${agent.key} ${agent.dialog?.id}` : null;
}

/** `y` never takes an option that lasts, even where that is the agent's default. */
export function optionFor(options: DialogOption[], key: string): DialogOption | undefined {
  if (key === 'y') return options.find(({ effect }) => effect === 'allow');
  if (key === 'd') return options.find(({ effect }) => effect === 'deny');
  return options.find(({ number }) => String(number) === key);
}

/** The option that a key would choose for the selected agent, or else why it has none, however it is timed. */
export function optionOrReason(state: DeckState, agent: Agent, key: string): DialogOption | string {
  const { name } = agent;
  const dialog = dialogOf(agent);
  if (agent.state !== 'blocked') return `${name} has no dialog open.`;
  if (isAtLimit(agent)) return `${name} has reached a usage limit, and asks nothing.`;
  if (!dialog) return `Press t to answer: readback cannot read the options of ${name}.`;
  if (dialog.subjectCut) return `Press t to answer: ${name} shows only part of what it asks about.`;
  if (!isWhole(state)) return 'Press t to answer, or enlarge the terminal: the dialog does not fit here.';
  const missing = { y: 'allows just once', d: 'denies' }[key] ?? `has the number ${key}`;
  return optionFor(dialog.options, key) ?? `No option ${missing}. Press an option's number.`;
}
