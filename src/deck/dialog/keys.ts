import type { DialogOption } from '../../agents/reading.ts';
import { choiceInWords } from '../../delivery/actions/choose.ts';
import type { Agent } from '../../fleet/agent.ts';
import { select } from '../agents/actions.ts';
import { byAttention, isAtLimit, waitsForAnswer } from '../agents/attention.ts';
import { orderedAgents } from '../agents/order.ts';
import { selectedAgent } from '../agents/slice.ts';
import { inside } from '../geometry.ts';
import type { Binding } from '../shared/mode.ts';
import { attempt, type Deck, notify } from '../shared/slice.ts';
import { wrapAtMost } from '../text/wrap.ts';
import { MOVE_ON_MS, objectionToAnswer, type Stroke } from './guard.ts';
import { afterQuiet, type DialogState } from './slice.ts';
import { dialogOf, dialogOnShow } from './view.ts';

/** `y` never takes an option that lasts, even where that is the agent's default. */
function optionFor(options: DialogOption[], key: string): DialogOption | undefined {
  if (key === 'y') return options.find(({ effect }) => effect === 'allow');
  if (key === 'd') return options.find(({ effect }) => effect === 'deny');
  return options.find(({ number }) => String(number) === key);
}

/** The option that a key would choose for the selected agent, or else why it has none, however it is timed. */
function optionOrReason(state: DialogState, agent: Agent, key: string): DialogOption | string {
  const { name } = agent;
  const dialog = dialogOf(agent);
  if (agent.state !== 'blocked') return `${name} has no dialog open.`;
  if (isAtLimit(agent)) return `${name} has reached a usage limit, and asks nothing.`;
  if (!dialog) return `Press t to answer: readback cannot read the options of ${name}.`;
  if (dialog.subjectCut) return `Press t to answer: ${name} shows only part of what it asks about.`;
  if (!dialogOnShow(state))
    return 'Press t to answer, or enlarge the terminal: the dialog does not fit here.';
  const missing = { y: 'allows just once', d: 'denies' }[key] ?? `has the number ${key}`;
  return optionFor(dialog.options, key) ?? `No option ${missing}. Press an option's number.`;
}

/** The `1` that was meant for a form's second question must not approve another agent's command. */
function moveOn(deck: Deck<DialogState>, stroke: Stroke | undefined): void {
  const state = deck.get();
  const agent = selectedAgent(state);
  // An operator who has pressed anything since is in a run of keys, or at work on something else.
  if (state.guard.strokes.at(-1) !== stroke || (agent && waitsForAnswer(agent))) return;
  const [next] = byAttention(state, orderedAgents(state).filter(waitsForAnswer));
  if (next) select(deck, next);
}

async function choose(deck: Deck<DialogState>, agent: Agent, { number }: DialogOption): Promise<void> {
  const { guard } = deck.get();
  const stroke = guard.strokes.at(-1);
  guard.isAnswering = true;
  deck.set({ info: `Answering ${agent.name}…` });
  await attempt(deck, `The dialog of ${agent.name}`, async () => {
    const choice = await deck.api.choose(agent.key, number, agent.dialog?.id);
    setTimeout(() => moveOn(deck, stroke), MOVE_ON_MS).unref();
    return wrapAtMost(1, `${agent.name}: ${choiceInWords(choice)}`, inside(deck.get().size).width).join('');
  });
  guard.isAnswering = false;
}

function answer(deck: Deck<DialogState>, key: string): void {
  const state = deck.get();
  const agent = selectedAgent(state);
  const option = agent ? optionOrReason(state, agent, key) : `${state.selected?.name} has gone.`;
  if (typeof option === 'string') notify(deck, option);
  else if (state.guard.isAnswering) notify(deck, `${key} was ignored: the last answer is still on its way.`);
  else if (agent) afterQuiet(deck, key, objectionToAnswer, () => choose(deck, agent, option));
}

function answering(keys: string[], help: string, label: string): Binding<DialogState> {
  function usable(state: DialogState): string[] {
    const dialog = dialogOnShow(state) ? dialogOf(selectedAgent(state)) : null;
    return keys.filter((key) => dialog && optionFor(dialog.options, key));
  }
  return {
    keys,
    help,
    hint(state) {
      const [first, ...rest] = usable(state);
      return [[first, ...rest.slice(-1)].join('-'), label];
    },
    suggested: (state) => usable(state).length > 0,
    run: answer,
  };
}

export const ANSWERING: Binding<DialogState>[] = [
  answering(['y'], 'At a dialog: allow, this once', 'allow once'),
  answering(['d'], 'At a dialog: deny', 'deny'),
  answering([...'123456789'], 'At a dialog: choose that option', 'choose'),
];
