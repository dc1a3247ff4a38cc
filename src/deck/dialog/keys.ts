import { type DialogAnswer, type DialogOption, hasCheckboxes } from '../../agents/reading.ts';
import { choiceInWords } from '../../delivery/actions/choose.ts';
import type { Agent } from '../../fleet/agent.ts';
import { Refusal } from '../../system/errors.ts';
import { oneLine } from '../../system/text.ts';
import { select } from '../agents/actions.ts';
import { byAttention, isAtLimit, waitsForAnswer } from '../agents/attention.ts';
import { orderedAgents } from '../agents/order.ts';
import { selectedAgent } from '../agents/slice.ts';
import { inside } from '../geometry.ts';
import { passagesOf } from '../markdown/passages.ts';
import { type Binding, type Mode, movement, pageOf, ROWS_PER_NOTCH } from '../shared/mode.ts';
import { askEach } from '../shared/prompt.ts';
import { attempt, backToList, type Deck, notify } from '../shared/slice.ts';
import { wrapAtMost } from '../text/wrap.ts';
import { MOVE_ON_MS, objectionAfterTicks, objectionToAnswer, type Stroke } from './guard.ts';
import { afterQuiet, type DialogState, mayAct } from './slice.ts';
import { answeringOf, dialogOf, dialogOnShow, isCut, ticksOf, wholeDialog } from './view.ts';

/** `y` never takes an option that lasts, even where that is the agent's default. */
function optionFor(options: DialogOption[], key: string): DialogOption | undefined {
  if (key === 'y') return options.find(({ effect }) => effect === 'allow');
  if (key === 'd') return options.find(({ effect }) => effect === 'deny');
  return options.find(({ number }) => String(number) === key);
}

/** Why no key may answer the selected agent's dialog, however it is timed. */
function obstacle(state: DialogState, agent: Agent): string | null {
  const { name } = agent;
  const dialog = dialogOf(agent);
  if (agent.state !== 'blocked') return `${name} has no dialog open.`;
  if (isAtLimit(agent)) return `${name} has reached a usage limit, and asks nothing.`;
  if (!dialog) return `Press t to answer: readback cannot read the options of ${name}.`;
  if (isCut(state) && dialog.offersPlan) return 'Press w to read the whole plan first.';
  if (isCut(state)) return `Press t to answer: ${name} shows only part of what it asks about.`;
  if (dialogOnShow(state)) return null;
  return state.focus === 'dialog'
    ? 'Scroll to its end first.'
    : 'Press w to read it first: the dialog does not fit here.';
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

async function choose(deck: Deck<DialogState>, agent: Agent, answer: DialogAnswer): Promise<void> {
  const { guard } = deck.get();
  const stroke = guard.strokes.at(-1);
  guard.isAnswering = true;
  deck.set({ info: `Answering ${agent.name}…` });
  await attempt(deck, `The dialog of ${agent.name}`, async () => {
    const choice = await deck.api.choose(agent.key, answer, agent.dialog?.id);
    setTimeout(() => moveOn(deck, stroke), MOVE_ON_MS).unref();
    return wrapAtMost(1, `${agent.name}: ${choiceInWords(choice)}`, inside(deck.get().size).width).join('');
  });
  guard.isAnswering = false;
}

/** The reply goes to the dialog that was on show at its option's key, whatever is on show by its Enter. */
function askForReply(deck: Deck<DialogState>, agent: Agent): void {
  const [answering, numbers] = [answeringOf(deck.get()), ticksOf(deck.get())];
  const title = `Reply to ${agent.name}: ${oneLine(agent.dialog?.question ?? '')}`;
  askEach(deck, [{ title, text: answering.reply ?? '' }], ([text]) => {
    deck.set({ answering: { ...answering, reply: text ?? '' } });
    return text && choose(deck, agent, { numbers, text });
  });
}

function tick({ get, set }: Deck<DialogState>, number: number): void {
  const before = ticksOf(get());
  const ticks = before.includes(number) ? before.filter((each) => each !== number) : [...before, number];
  set({ answering: { ...answeringOf(get()), ticks } });
}

function answer(deck: Deck<DialogState>, key: string): void {
  const state = deck.get();
  const agent = selectedAgent(state);
  const refusal = agent ? obstacle(state, agent) : `${state.selected?.name} has gone.`;
  const options = agent?.dialog?.options ?? [];
  const option = optionFor(options, key);
  const objection = hasCheckboxes(options) ? objectionAfterTicks : objectionToAnswer;
  const missing = { y: 'allows just once', d: 'denies' }[key] ?? `has the number ${key}`;
  if (refusal !== null || !agent) notify(deck, refusal ?? '');
  else if (!option && key !== 'enter') notify(deck, `No option ${missing}. Press an option's number.`);
  else if (state.guard.isAnswering) notify(deck, `${key} was ignored: the last answer is still on its way.`);
  else if (option?.takesText) {
    // At once, or the first letters of the reply would be keys of the list.
    if (mayAct(deck, key, objection)) askForReply(deck, agent);
  } else if (option?.ticked !== undefined) tick(deck, option.number);
  else
    afterQuiet(deck, key, objection, () =>
      choose(deck, agent, { numbers: option ? [option.number] : ticksOf(state) }),
    );
}

async function read(deck: Deck<DialogState>): Promise<void> {
  const agent = selectedAgent(deck.get());
  const answering = answeringOf(deck.get());
  const { id, offersPlan } = agent?.dialog ?? {};
  if (!agent) return;
  await attempt(deck, `The dialog of ${agent.name}`, async () => {
    const { plan } = offersPlan ? await deck.api.readDialog(agent.key, id) : { plan: undefined };
    if (plan === null)
      throw new Refusal('no-plan', 'readback cannot find its whole plan. Press t to read it in the pane.');
    // A host can be slow, and the operator may have gone on.
    if (deck.get().focus === 'agents' && answeringOf(deck.get()).dialog === answering.dialog)
      deck.set({
        focus: 'dialog',
        pageTop: 0,
        answering: { ...answering, ...(plan && { plan: passagesOf(plan) }) },
      });
    return null;
  });
}

function scroll({ get, set }: Deck<DialogState>, by: number): void {
  set({ pageTop: pageOf(get(), 'dialog', wholeDialog(get())?.lines ?? [], by).top });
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

const CHOOSING: Binding<DialogState>[] = [
  answering(['y'], 'At a dialog: allow, this once', 'allow once'),
  answering(['d'], 'At a dialog: deny', 'deny'),
  answering([...'123456789'], 'At a dialog: choose that option, tick it, or type its reply (✎)', 'choose'),
  {
    keys: ['enter'],
    help: 'At checkboxes: send those that are ticked',
    hint: 'send ticks',
    when: (state) => ticksOf(state).length > 0,
    run: answer,
  },
];

export const ANSWERING: Binding<DialogState>[] = [
  ...CHOOSING,
  {
    keys: ['w'],
    help: 'At a dialog: read all of it, or its whole plan',
    hint: 'read all',
    when: (state) => dialogOf(selectedAgent(state)) !== null,
    suggested: (state) => !dialogOnShow(state),
    run: read,
  },
];

export const DIALOG: Mode<DialogState> = {
  title: 'Reading a dialog or its plan',
  keys: [
    ...CHOOSING,
    ...movement('dialog', 'scroll', scroll),
    { keys: ['esc', 'q', 'w'], help: 'Back to the list', hint: 'back', run: backToList },
  ],
  wheel: (deck, by) => deck.get().focus === 'dialog' && scroll(deck, by * ROWS_PER_NOTCH),
};
