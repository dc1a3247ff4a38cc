import type { Receipt } from '../../delivery/receipt.ts';
import { needsPerson } from '../../plans/report.ts';
import { type ConversationState, openConversation } from '../conversation/slice.ts';
import { step } from '../geometry.ts';
import { openEntry } from '../mail/actions.ts';
import { GOING_ON_KEYS, onReceipt } from '../mail/keys.ts';
import { type MailState, planSteps } from '../mail/slice.ts';
import { canCancel, cancelMessage } from '../mail/steering.ts';
import { confirm } from '../shared/confirm.ts';
import { type Binding, goingBack, type Mode, movement } from '../shared/mode.ts';
import { attempt, backToList, type Deck, mailHasChanged, orNotify } from '../shared/slice.ts';

type PlansState = MailState & ConversationState;
type PlansDeck = Deck<PlansState>;

/** The header needs each plan's progress. The steps are read only while they are on show: unfinished plans first. */
export function followPlans(deck: PlansDeck, before: PlansState): void {
  const { overview, focus } = deck.get();
  const isOpened = focus === 'plans' && before.focus !== 'plans';
  if (!overview || !(isOpened || mailHasChanged(overview, before.overview))) return;
  orNotify(deck, 'The plans cannot be read', () => {
    const plans = deck.api
      .plans()
      .toReversed()
      .sort((a, b) => Number(a.state === 'finished') - Number(b.state === 'finished'));
    deck.set({ plans, ...(focus === 'plans' && { trees: plans.map(({ id }) => deck.api.planTree(id)) }) });
  });
}

/** It opens at the step that went wrong, and not at one that is held behind it, where `r` would release that. */
function open(deck: PlansDeck): void {
  deck.set({ focus: 'plans' });
  const steps = planSteps(deck.get());
  const left = steps.filter(({ outcome, status }) => outcome !== 'answered' && status !== 'cancelled');
  const wrong = left.filter(needsPerson);
  const first = wrong.find(({ reason }) => reason !== 'held') ?? wrong[0] ?? left[0] ?? steps[0];
  deck.set({ selectedEntry: first?.id });
}

function move({ get, set }: PlansDeck, by: number): void {
  const next = step(planSteps(get()), ({ id }) => id === get().selectedEntry, by);
  set({ selectedEntry: next?.id });
}

/** It asks, since `c` only copies elsewhere. */
function askToCancel(deck: PlansDeck, receipt: Receipt): void {
  const warning =
    receipt.status === 'delivered' ? 'It gets no more follow-ups.' : 'The steps that go after it are held.';
  const yes = (): Promise<void> => cancelMessage(deck, receipt);
  confirm(deck, { title: `Cancel the step ${receipt.step}?`, warning, text: receipt.preview, yes });
}

function askToCancelPlan(deck: PlansDeck, receipt: Receipt): void {
  const tree = deck.get().trees?.find(({ steps }) => steps.some(({ id }) => id === receipt.id));
  if (!tree) return;
  confirm(deck, {
    title: `Cancel the plan ${tree.name}?`,
    text: 'Each step that has not arrived is withdrawn. One that is under way goes on, with no more follow-ups.',
    yes: () =>
      attempt(
        deck,
        'Not cancelled',
        async () => `Cancelled the plan ${(await deck.api.cancelPlan(tree.id)).name}.`,
      ),
  });
}

export const OPEN_PLANS: Binding<PlansState> = {
  keys: ['p'],
  help: 'Show the plans',
  hint: 'plans',
  suggested: ({ plans }) => plans.some(({ state }) => state !== 'finished'),
  run: open,
};

export const PLANS: Mode<PlansState> = {
  title: 'Plans',
  keys: [
    ...movement('plans', 'select', move),
    { keys: ['enter'], help: 'Read the step', hint: 'open', ...onReceipt(openEntry) },
    ...GOING_ON_KEYS,
    {
      keys: ['c', 'x'],
      help: 'Cancel the step, after a yes',
      hint: 'cancel',
      ignoredInText: true,
      ...onReceipt(askToCancel, canCancel),
    },
    {
      keys: ['C'],
      help: 'Cancel the whole plan, after a yes',
      ignoredInText: true,
      ...onReceipt(askToCancelPlan),
    },
    {
      keys: ['v'],
      help: "View its agent's conversation",
      hint: 'conversation',
      ...onReceipt((deck: PlansDeck, { agent, to }) => openConversation(deck, { key: agent, name: to })),
    },
    goingBack(['esc', 'p', 'q'], backToList),
  ],
  wheel: move,
};
