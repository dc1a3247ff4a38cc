import { dialogOnShow, optionFor } from '../select/answerable.ts';
import { dialogOf } from '../select/dialog.ts';
import { findAgent } from '../store/agent-refs.ts';
import type { DeckState } from '../store/state.ts';
import type { Binding } from './binding.ts';

const DIGITS = [...'123456789'];

/** The keys that would choose an option of the dialog on show. */
function usable(state: DeckState, keys: string[]): string[] {
  const dialog = dialogOnShow(state) ? dialogOf(findAgent(state, state.selected)) : null;
  return keys.filter((key) => dialog && optionFor(dialog.options, key));
}

function answering(keys: string[], help: string, label: string): Binding {
  return {
    keys,
    help,
    hint(state) {
      const [first, ...rest] = usable(state, keys);
      return [[first, ...rest.slice(-1)].join('-'), label];
    },
    suggested: (state) => usable(state, keys).length > 0,
    run(state, _controls, key) {
      const agent = findAgent(state, state.selected);
      if (agent) state.answerDialog(agent, key);
      else state.notify(`${state.selected?.name} has gone.`);
    },
  };
}

export const DIALOG_KEYS: Binding[] = [
  answering(['y'], 'At a dialog: allow, this once', 'allow once'),
  answering(['d'], 'At a dialog: deny', 'deny'),
  answering(DIGITS, 'At a dialog: choose that option', 'choose'),
];
