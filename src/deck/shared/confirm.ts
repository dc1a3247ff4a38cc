import { stripControls } from '../../system/text.ts';
import { textWidth } from '../geometry.ts';
import { type Line, paragraph } from '../text/line.ts';
import type { PanelView } from '../text/panel.ts';
import { arrows, type Mode, pageOf } from './mode.ts';
import { type Deck, goBack, openOver, roomIn, type SharedState } from './slice.ts';

/** Fixed when it is asked, so that what is acted on is what was shown. */
interface Confirmation {
  title: string;
  /** What a yes would lose. */
  warning?: string | false;
  text: string;
  /** For the bottom border. */
  note?: string | null;
  yes(): unknown;
}

export interface ConfirmState extends SharedState {
  confirmation?: Confirmation;
}

type ConfirmDeck = Deck<ConfirmState>;

export function confirm(deck: ConfirmDeck, confirmation: Confirmation): void {
  deck.set({ confirmation });
  openOver(deck, 'confirm');
}

export function confirmationLines({ confirmation, size }: ConfirmState): Line[] {
  if (!confirmation) return [];
  const { warning, text } = confirmation;
  return [
    ...(warning ? paragraph(stripControls(warning), textWidth(size), { tone: 'red' }) : []),
    ...paragraph(stripControls(text), textWidth(size)),
  ];
}

export function selectConfirmation(state: ConfirmState): PanelView | null {
  if (!state.confirmation) return null;
  const { title, note } = state.confirmation;
  const { lines, below } = pageOf(state, 'confirm', confirmationLines(state));
  const text = [below > 0 && `↓ ${below} more`, note].filter(Boolean).join(' · ');
  return { title, notes: [{ text }], focused: true, lines };
}

function answer(deck: ConfirmDeck, yes: boolean): void {
  const { confirmation } = deck.get();
  goBack(deck);
  deck.set({ confirmation: undefined });
  if (yes) confirmation?.yes();
}

function scroll({ get, set }: ConfirmDeck, by: number): void {
  set({ pageTop: pageOf(get(), 'confirm', confirmationLines(get()), by).top });
}

const overflows = (state: ConfirmState): boolean =>
  confirmationLines(state).length > roomIn(state, 'confirm').height;

export const CONFIRM: Mode<ConfirmState> = {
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
