import { isPartlyHidden } from '../../agents/pasted.ts';
import type { Agent } from '../../fleet/agent.ts';
import { Unconfirmed } from '../../system/errors.ts';
import { stripControls } from '../../system/text.ts';
import { isAtLimit, waitsForAnswer } from '../agents/attention.ts';
import { readingOf } from '../agents/slice.ts';
import type { ComposerState } from '../composer/slice.ts';
import { textWidth } from '../geometry.ts';
import { arrows, type Mode, pageOf } from '../shared/mode.ts';
import { attempt, type Deck, notify, roomIn } from '../shared/slice.ts';
import { type Line, paragraph } from '../text/line.ts';
import type { PanelView } from '../text/panel.ts';

/** Fixed when it is asked, so that the text acted on is the text that was shown. */
interface Confirmation extends Pick<Agent, 'key' | 'name' | 'draftId'> {
  action: 'submit' | 'clear';
  draft: string;
  /** The box is full or has folded a paste, so `draft` may be only a part of what it holds. */
  isPartial: boolean;
}

export interface DraftState extends ComposerState {
  confirmation?: Confirmation;
}

type DraftDeck = Deck<DraftState>;

const PARTIAL_WARNINGS = {
  submit: 'The box may hold more than shows here. All of it will be submitted.',
  clear: 'The box may hold more than shows here. All of it will be erased, and only this part is kept.',
};

export function askAboutDraft(deck: DraftDeck, agent: Agent, action: Confirmation['action']): void {
  const { key, name, draft, draftId } = agent;
  const reading = readingOf(deck.get(), key);
  const isPartial =
    reading !== undefined && isPartlyHidden(reading, deck.get().profiles.of(reading.kind)?.input);
  if (waitsForAnswer(agent)) notify(deck, `${name} has a dialog open. Answer that first.`);
  else if (isAtLimit(agent)) notify(deck, `${name} has reached a usage limit.`);
  else if (!draft) notify(deck, `${name} shows no draft to ${action}.`);
  else
    deck.set({
      focus: 'confirm',
      pageTop: 0,
      confirmation: { action, key, name, draft, draftId, isPartial },
    });
}

/** The text that awaits a yes or a no, under a warning if it may not be the whole. */
export function confirmationLines({ confirmation, size }: DraftState): Line[] {
  if (!confirmation) return [];
  const { action, draft, isPartial } = confirmation;
  const warning = isPartial ? paragraph(PARTIAL_WARNINGS[action], textWidth(size), { tone: 'red' }) : [];
  return [...warning, ...paragraph(stripControls(draft), textWidth(size))];
}

export function selectConfirmation(state: DraftState): PanelView | null {
  if (!state.confirmation) return null;
  const { action, name, draftId } = state.confirmation;
  const { lines, below } = pageOf(state, 'confirm', confirmationLines(state));
  const text = [below > 0 && `↓ ${below} more`, draftId && `message ${draftId}`].filter(Boolean).join(' · ');
  const title = `${action === 'submit' ? 'Submit' : 'Clear'} this draft of ${name}?`;
  return { title, notes: [{ text }], focused: true, lines };
}

function submit(deck: DraftDeck, { key, name, draft }: Confirmation): Promise<void> {
  deck.set({ info: `Submitting the draft of ${name}…` });
  return attempt(deck, `The draft of ${name}`, async () => {
    const { status, detail } = await deck.api.submitDraft(key, draft);
    if (status === 'delivered') return `The draft of ${name} was delivered.`;
    if (status === 'pending') return `The draft of ${name} is in its queue.`;
    throw new Unconfirmed(status, `${status}. ${detail}`);
  });
}

function clear(deck: DraftDeck, { key, name, draft, isPartial }: Confirmation): Promise<void> {
  // Put where Ctrl-Y finds it first: a clearing that fails halfway has still taken some of the text.
  deck.set({ editor: { ...deck.get().editor, clipboard: draft }, info: `Clearing the draft of ${name}…` });
  return attempt(deck, 'Not cleared', async () => {
    await deck.api.clearDraft(key, draft);
    const kept = isPartial ? 'back only the part that was shown' : 'it back';
    return `Cleared the draft of ${name}. Ctrl-Y in the composer brings ${kept}.`;
  });
}

async function answer(deck: DraftDeck, yes: boolean): Promise<void> {
  const { confirmation } = deck.get();
  deck.set({ focus: 'agents', confirmation: undefined });
  if (yes && confirmation) await (confirmation.action === 'submit' ? submit : clear)(deck, confirmation);
}

function scroll({ get, set }: DraftDeck, by: number): void {
  set({ pageTop: pageOf(get(), 'confirm', confirmationLines(get()), by).top });
}

const overflows = (state: DraftState): boolean =>
  confirmationLines(state).length > roomIn(state, 'confirm').height;

export const CONFIRM: Mode<DraftState> = {
  title: 'Confirming',
  // Enter is not among them, so that no run of Enters can say yes.
  keys: [
    { keys: ['y'], help: 'Yes', hint: 'yes', run: (deck) => answer(deck, true) },
    {
      keys: ['up', 'k'],
      help: 'Up',
      hint: arrows('scroll'),
      when: overflows,
      run: (deck) => scroll(deck, -1),
    },
    { keys: ['down', 'j'], help: 'Down', run: (deck) => scroll(deck, 1) },
    { keys: ['n', 'esc', 'q'], help: 'No', hint: 'no', run: (deck) => answer(deck, false) },
  ],
  wheel: scroll,
  isModal: true,
};
