import { confirmRows } from '../select/confirm.ts';
import type { DeckState } from '../store/state.ts';
import { graphemeBefore } from '../text/graphemes.ts';
import { type Binding, back, movement, rowsOf, scrollPage } from './binding.ts';

export const PROMPT_KEYS: Binding[] = [
  { keys: ['enter'], help: 'Accept', hint: ['enter', 'accept'], run: (state) => state.acceptPrompt() },
  {
    keys: ['backspace'],
    help: 'Delete back',
    run: (state) =>
      state.editPrompt((text) => text.slice(0, text.length - graphemeBefore(text, text.length).length)),
  },
  {
    keys: ['ctrl-u', 'ctrl-w'],
    help: 'Delete it all',
    hint: ['ctrl-u', 'erase'],
    run: (state) => state.editPrompt(() => ''),
  },
  { keys: ['esc'], help: 'Cancel', hint: ['esc', 'cancel'], run: (state) => state.cancelPrompt() },
];

export function scrollConfirm(state: DeckState, by: number): void {
  scrollPage(state, 'confirm', confirmRows(state).length, by);
}

const overflows = (state: DeckState): boolean => confirmRows(state).length > rowsOf(state, 'confirm');

/** Enter is not among them, so that no run of Enters can say yes. */
export const CONFIRM_KEYS: Binding[] = [
  { keys: ['y'], help: 'Yes', hint: ['y', 'yes'], run: (state) => void state.confirm() },
  {
    keys: ['up', 'k'],
    help: 'Up',
    hint: ['↑↓', 'scroll'],
    when: overflows,
    run: (state) => scrollConfirm(state, -1),
  },
  { keys: ['down', 'j'], help: 'Down', run: (state) => scrollConfirm(state, 1) },
  { keys: ['n', 'esc', 'q'], help: 'No', hint: ['n', 'no'], run: (state) => state.decline() },
];

export const TRACK_KEYS: Binding[] = [
  ...movement('track', 'select', (state, by) => state.moveTrackPicker(by)),
  {
    keys: ['enter'],
    help: 'Choose the pane, and then its kind',
    hint: ['enter', 'choose'],
    ignoredInText: true,
    run: (state) => void state.acceptTrackChoice(),
  },
  { keys: ['esc', 'q'], help: 'Back', hint: ['esc', 'back'], run: (state) => state.backInTrackPicker() },
];

export const LEAVE_TYPING = 'ctrl-]';

export const TYPING_KEYS: Binding[] = [
  {
    keys: [LEAVE_TYPING],
    help: 'Back. Every other key goes to the pane',
    hint: [LEAVE_TYPING, 'back to the deck'],
    run: back,
  },
];
