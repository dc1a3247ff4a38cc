import { oneLine } from '../../system/ansi/plain.ts';
import { paste, type } from '../editor/editor.ts';
import type { Focus } from '../layout.ts';
import { selectLayout } from '../select/layout.ts';
import { isPicking } from '../select/plan-form.ts';
import type { DeckState } from '../store/state.ts';
import type { DeckStore } from '../store/store.ts';
import { asText } from '../terminal/bare-paste.ts';
import { type Input, nameOf } from '../terminal/input.ts';
import { back, type Controls } from './binding.ts';
import { LEAVE_TYPING } from './modes.ts';
import { applyMouse } from './mouse.ts';
import { activeBindings, KEY_TABLE } from './table.ts';

const LONGEST_ANSWER = 200;
const UNBOUND_ALT = 'That Alt key does nothing here. If you meant Esc, press it alone.';
/** "deploy plan\r" in one read is a paste, not twelve commands. "/web\r" is a filter typed over a slow link. */
const PASTED_LINE = /^[^/\r\n][^\r\n]{3,}[\r\n]/;

function isEnter(input: Input): boolean {
  return input.type === 'key' && input.name === 'enter';
}

/** The name of the key, if the read holds one key and nothing else. */
function loneKeyOf([first, ...rest]: Input[]): string | null {
  if (rest.length > 0) return null;
  if (first?.type === 'key') return first.name;
  return first?.type === 'text' && first.text.length === 1 ? nameOf(first.text) : null;
}

function passToPane(state: DeckState, input: Exclude<Input, { type: 'mouse' }>): void {
  if (input.type !== 'key')
    state.typeThrough(input.type === 'text' ? { bytes: input.text } : { paste: input.text });
  else if (input.name !== `alt-${LEAVE_TYPING}`) state.typeThrough({ bytes: input.bytes });
  else {
    // Esc for the pane, followed so quickly by Ctrl-] that the two arrived as one Alt key.
    state.typeThrough({ bytes: '\x1b' });
    back(state);
  }
}

/** Applies the inputs that arrived together, each to the state that the one before it left. */
export function dispatch({ getState }: DeckStore, controls: Controls, inputs: Input[]): void {
  const focus = (): Focus => getState().focus;
  // In a terminal too small for the deck, Enter must not send a text that is not on screen.
  const visible = (): boolean => selectLayout(getState()) !== null;
  let ended = false;
  // A paste without brackets must not open the composer and send in one go.
  const wasComposing = focus() === 'composer';
  // After Esc and `j` arrive as Alt-j, the operator thinks that they are in the list. Their Enter must not send.
  let mayHaveMeantEsc = getState().notice === UNBOUND_ALT;
  const isWriting = (): boolean => (focus() === 'composer' && !isPicking(getState())) || focus() === 'prompt';

  function quit(): void {
    ended = true;
    controls.quit();
  }

  function press(name: string, isLast: boolean): void {
    if (ended || (focus() === 'confirm' && name === 'y' && loneKeyOf(inputs) === null)) return;
    const state = getState();
    const bindings = visible() ? activeBindings(state) : KEY_TABLE.anywhere;
    const binding = bindings.find(({ keys }) => keys.includes(name));
    if (binding) {
      if (isLast || !binding.ignoredInText) binding.run(state, { ...controls, quit }, name);
    } else if (/^alt-.$/u.test(name)) pressUnboundAlt(name.slice('alt-'.length));
  }

  /** Esc and a key in quick succession are the same bytes as Alt with that key. */
  function pressUnboundAlt(key: string): void {
    if (isWriting()) {
      // If they meant Alt, their next letters must not become commands.
      mayHaveMeantEsc = true;
      getState().notify(UNBOUND_ALT);
    } else {
      press('esc', false);
      press(key, false);
    }
  }

  /**
   * Each letter is a command until one opens a text field: in `/web`, the `/` opens the filter and `web` goes
   * in it.
   */
  function write(text: string, isLast: boolean): void {
    let rest = text;
    for (const character of text) {
      if (isWriting()) break;
      rest = rest.slice(character.length);
      press(nameOf(character), isLast && rest === '');
    }
    if (rest && focus() === 'composer') getState().edit(type(rest));
    else if (rest) getState().editPrompt((answer) => answer + rest);
  }

  function takePaste(text: string): void {
    if (focus() === 'prompt') write(oneLine(text).slice(0, LONGEST_ANSWER), false);
    else if (focus() !== 'confirm') {
      // Kept even where there is nobody to write to yet.
      if (focus() !== 'composer') getState().compose();
      getState().edit(paste(text));
    }
  }

  /** An Enter with text after it, or after another Enter, is a line break in a paste. */
  function pressEnterInComposer(index: number): void {
    const isAlone =
      inputs.findIndex(isEnter) === index && inputs.slice(index).every(({ type }) => type !== 'text');
    if (!mayHaveMeantEsc) press(wasComposing && isAlone ? 'enter' : 'ctrl-j', index === inputs.length - 1);
  }

  function apply(input: Input, index: number): void {
    const isLast = index === inputs.length - 1;
    const leaves = input.type === 'key' && input.name === LEAVE_TYPING;
    if (input.type === 'mouse') applyMouse(getState(), input);
    else if (focus() === 'typing' && visible() && !leaves) passToPane(getState(), input);
    else if (input.type === 'text') write(input.text, isLast);
    else if (input.type === 'paste') takePaste(input.text);
    else if (isEnter(input) && focus() === 'composer') pressEnterInComposer(index);
    else press(input.name, isLast);
  }

  if (inputs.length === 0) return;
  const isText = focus() === 'agents' && inputs.some(({ type }) => type === 'text');
  getState().noteStroke({ key: loneKeyOf(inputs), isText });
  if (getState().ignoreLateKey()) return;
  if ((getState().notice ?? getState().info) !== null) getState().notify(null);
  const text = asText(inputs) ?? '';
  if (PASTED_LINE.test(text) && !isWriting() && focus() !== 'typing') takePaste(text);
  else inputs.forEach(apply);
}
