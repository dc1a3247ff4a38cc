import { paste, type } from '../editor/editor.ts';
import { selectLayout } from '../select/layout.ts';
import type { DeckStore } from '../store/store.ts';
import { type Input, nameOf } from '../terminal/input.ts';
import type { Host } from './binding.ts';
import { activeBindings, KEY_TABLE } from './table.ts';

function isEnter(input: Input): boolean {
  return input.type === 'key' && input.name === 'enter';
}

/** Nobody presses Enter and types on within one read: that is a paste which the terminal did not bracket. */
function textFollows(inputs: Input[], index: number): boolean {
  const next = inputs.find(
    (input, at) => at > index && !(input.type === 'key' && ['enter', 'ctrl-j', 'tab'].includes(input.name)),
  );
  return next?.type === 'text';
}

/** Applies the inputs that arrived together, each to the state that the one before it left. */
export function dispatch({ getState }: DeckStore, host: Host, inputs: Input[]): void {
  const composing = (): boolean => getState().focus === 'composer';
  let ended = false;

  function quit(): void {
    ended = true;
    host.quit();
  }

  function press(name: string): void {
    if (ended) return;
    const state = getState();
    // What cannot be seen cannot be sent.
    const bindings = selectLayout(state) ? activeBindings(state) : KEY_TABLE.anywhere;
    const binding = bindings.find(({ keys }) => keys.includes(name));
    if (binding) binding.run(state, { ...host, quit });
    else if (/^alt-.$/u.test(name)) {
      // Esc and a key in quick succession are the same bytes as Alt with that key.
      press('esc');
      press(name.slice('alt-'.length));
    }
  }

  function write(text: string): void {
    if (composing()) getState().edit(type(text));
    else for (const character of text) press(nameOf(character));
  }

  if (inputs.length > 0 && getState().notice !== null) getState().notify(null);
  let pasting = false;
  for (const [index, input] of inputs.entries()) {
    if (composing() && isEnter(input)) pasting ||= textFollows(inputs, index);
    if (input.type === 'key') press(pasting && isEnter(input) ? 'ctrl-j' : input.name);
    if (input.type === 'text') write(input.text);
    if (input.type === 'paste') {
      // Kept even where there is nobody to write to yet.
      if (!composing()) getState().compose();
      getState().edit(paste(input.text));
    }
  }
}
