import { isPartlyHidden } from '../../agents/pasted.ts';
import type { Agent } from '../../fleet/agent.ts';
import { Unconfirmed } from '../../system/errors.ts';
import { isAtLimit, waitsForAnswer } from '../agents/attention.ts';
import { readingOf } from '../agents/slice.ts';
import type { ComposerState } from '../composer/slice.ts';
import { type ConfirmState, confirm } from '../shared/confirm.ts';
import { attempt, type Deck, notify } from '../shared/slice.ts';

interface ShownDraft extends Pick<Agent, 'key' | 'name'> {
  draft: string;
  /** The box is full or has folded a paste, so `draft` may be only a part of what it holds. */
  isPartial: boolean;
}

export type DraftState = ComposerState & ConfirmState;
type DraftDeck = Deck<DraftState>;

const PARTIAL_WARNINGS = {
  submit: 'The box may hold more than shows here. All of it will be submitted.',
  clear: 'The box may hold more than shows here. All of it will be erased, and only this part is kept.',
};

export function askAboutDraft(deck: DraftDeck, agent: Agent, action: 'submit' | 'clear'): void {
  const { key, name, draft, draftId } = agent;
  const reading = readingOf(deck.get(), key);
  const isPartial =
    reading !== undefined && isPartlyHidden(reading, deck.get().profiles.of(reading.kind)?.input);
  if (waitsForAnswer(agent)) notify(deck, `${name} has a dialog open. Answer that first.`);
  else if (isAtLimit(agent)) notify(deck, `${name} has reached a usage limit.`);
  else if (!draft) notify(deck, `${name} shows no draft to ${action}.`);
  else
    confirm(deck, {
      title: `${action === 'submit' ? 'Submit' : 'Clear'} this draft of ${name}?`,
      warning: isPartial && PARTIAL_WARNINGS[action],
      text: draft,
      note: draftId && `message ${draftId}`,
      yes: () => (action === 'submit' ? submit : clear)(deck, { key, name, draft, isPartial }),
    });
}

function submit(deck: DraftDeck, { key, name, draft }: ShownDraft): Promise<void> {
  deck.set({ info: `Submitting the draft of ${name}…` });
  return attempt(deck, `The draft of ${name}`, async () => {
    const { status, detail } = await deck.api.submitDraft(key, draft);
    if (status === 'delivered') return `The draft of ${name} was delivered.`;
    if (status === 'pending') return `The draft of ${name} is in its queue.`;
    throw new Unconfirmed(status, `${status}. ${detail}`);
  });
}

function clear(deck: DraftDeck, { key, name, draft, isPartial }: ShownDraft): Promise<void> {
  // Put where Ctrl-Y finds it first: a clearing that fails halfway has still taken some of the text.
  deck.set({ editor: { ...deck.get().editor, clipboard: draft }, info: `Clearing the draft of ${name}…` });
  return attempt(deck, 'Not cleared', async () => {
    await deck.api.clearDraft(key, draft);
    const kept = isPartial ? 'back only the part that was shown' : 'it back';
    return `Cleared the draft of ${name}. Ctrl-Y in the composer brings ${kept}.`;
  });
}
