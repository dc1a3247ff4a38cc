import type { Agent } from '../../fleet/agent.ts';
import { waitsForAnswer } from '../agents/attention.ts';
import { onSelected, selectedIs } from '../agents/keys.ts';
import { type AgentsState, readingOf } from '../agents/slice.ts';
import { dialogOnShow } from '../dialog/view.ts';
import type { Binding } from '../shared/mode.ts';
import { attempt, type Deck, notify } from '../shared/slice.ts';
import { askAboutDraft, type DraftState } from './draft.ts';
import { startTyping, type TypingState } from './typing.ts';

export type PaneState = DraftState & TypingState;

/** The rules for a search box, a viewer and the like: `scrolled`, but no amount of scrolling closes them. */
const VIEW_RULES = ['search', 'block-viewer', 'focus-elsewhere', 'transcript-view', 'agents-view'];

function hasViewOpen(agent: Agent, state: AgentsState): boolean {
  return agent.state === 'scrolled' && VIEW_RULES.includes(readingOf(state, agent.key)?.rule ?? '');
}

function needsTyping(agent: Agent, state: AgentsState): boolean {
  return (
    (waitsForAnswer(agent) && !dialogOnShow(state)) || agent.state === 'unknown' || hasViewOpen(agent, state)
  );
}

const showsDraft = selectedIs(({ state, stuck }) => state === 'draft' || (stuck && state === 'busy'));

async function unscroll(deck: Deck, { key, name, state }: Agent): Promise<void> {
  if (state !== 'scrolled') return notify(deck, `${name} is not scrolled up.`);
  await attempt(deck, 'Not returned to the bottom', async () => {
    await deck.api.unscroll(key);
    return `${name} is back at the bottom.`;
  });
}

function goToPane(deck: Deck, { key, name }: Agent): Promise<void> {
  return attempt(deck, `Cannot go to ${name}`, async () => {
    const visit = await deck.api.visit(key, deck.controls.handOver);
    if (visit.at === 'popup') deck.controls.quit();
    return visit.at === 'pane' ? `Went to ${name}. The way back: ${visit.wayBack}` : null;
  });
}

const KEYS: Binding<PaneState>[] = [
  {
    keys: ['t'],
    help: 'Type in the pane, until Ctrl-] or its dialog closes',
    hint: 'type in pane',
    suggested: selectedIs(needsTyping),
    run: onSelected(startTyping),
  },
  {
    keys: ['s'],
    help: 'Submit the draft in its box, after a yes',
    hint: 'submit',
    suggested: showsDraft,
    run: onSelected((deck, agent) => askAboutDraft(deck, agent, 'submit')),
  },
  {
    keys: ['x'],
    help: 'Clear the draft in its box, after a yes',
    hint: 'clear',
    suggested: showsDraft,
    run: onSelected((deck, agent) => askAboutDraft(deck, agent, 'clear')),
  },
  {
    keys: ['b'],
    help: 'Return a scrolled pane to the bottom',
    hint: 'to bottom',
    suggested: selectedIs((agent, state) => agent.state === 'scrolled' && !hasViewOpen(agent, state)),
    run: onSelected<PaneState>(unscroll),
  },
  { keys: ['g'], help: 'Go to the pane', hint: 'go to pane', run: onSelected<PaneState>(goToPane) },
];

export const PANE_KEYS: Binding<PaneState>[] = KEYS.map((binding) => ({ ...binding, ignoredInText: true }));
