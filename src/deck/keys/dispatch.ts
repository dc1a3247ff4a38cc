import { oneLine } from '../../system/text.ts';
import { isPicking } from '../composer/form.ts';
import { edit } from '../composer/keys.ts';
import { compose } from '../composer/slice.ts';
import { noteStroke } from '../dialog/slice.ts';
import { paste, type } from '../editor/editor.ts';
import { contains } from '../geometry.ts';
import type { Focus } from '../layout.ts';
import { ignoreLateKey, LEAVE_TYPING, passToPane } from '../pane/typing.ts';
import { type Deck, notify } from '../shared/slice.ts';
import type { DeckState } from '../store.ts';
import { asText } from '../terminal/decoder.ts';
import { type Input, nameOf } from '../terminal/input.ts';
import { activeBindings, MODES, regionOf } from './table.ts';

const LONGEST_ANSWER = 10_000;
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

function applyMouse(deck: Deck<DeckState>, { action, at }: Extract<Input, { type: 'mouse' }>): void {
  const { layout, focus } = deck.get();
  for (const [name, mode] of Object.entries(MODES)) {
    const rect = layout?.[regionOf(name as Focus)];
    if (!rect || !contains(rect, at)) continue;
    if (MODES[focus].isModal && (name !== focus || action === 'click')) return;
    if (action === 'click') mode.click?.(deck, at.y - rect.y - 1);
    else mode.wheel?.(deck, action === 'wheel-up' ? -1 : 1);
  }
}

/** Applies the inputs that arrived together, each to the state that the one before it left. */
export function dispatch(deck: Deck<DeckState>, inputs: Input[]): void {
  const { get, controls } = deck;
  const focus = (): Focus => get().focus;
  let ended = false;
  // A paste without brackets must not open the composer and send in one go.
  const wasComposing = focus() === 'composer';
  // After Esc and `j` arrive as Alt-j, the operator thinks that they are in the list. Their Enter must not send.
  let mayHaveMeantEsc = get().notice === UNBOUND_ALT;
  const isWriting = (): boolean => (focus() === 'composer' && !isPicking(get())) || focus() === 'prompt';

  function quit(): void {
    ended = true;
    controls.quit();
  }

  function press(name: string, isLast: boolean): void {
    if (ended || (focus() === 'confirm' && name === 'y' && loneKeyOf(inputs) === null)) return;
    const binding = activeBindings(get()).find(({ keys }) => keys.includes(name));
    if (binding) {
      if (isLast || !binding.ignoredInText) binding.run({ ...deck, controls: { ...controls, quit } }, name);
    } else if (focus() === 'confirm' && name.length === 1) {
      // "It is ready", typed in the list, must not open a question with its I and answer it with its y.
      press('n', false);
    } else if (/^alt-.$/u.test(name)) pressUnboundAlt(name.slice('alt-'.length));
  }

  /** Esc and a key in quick succession are the same bytes as Alt with that key. */
  function pressUnboundAlt(key: string): void {
    if (isWriting()) {
      // If they meant Alt, their next letters must not become commands.
      mayHaveMeantEsc = true;
      notify(deck, UNBOUND_ALT);
    } else {
      press('esc', false);
      press(key, false);
    }
  }

  /** Each letter is a command until one opens a text field: the `/` of `/web` opens the filter for `web`. */
  function write(text: string, isLast: boolean): void {
    let rest = text;
    for (const character of text) {
      if (isWriting()) break;
      rest = rest.slice(character.length);
      press(nameOf(character), isLast && rest === '');
    }
    if (rest) edit(deck, type(rest));
  }

  function takePaste(text: string): void {
    if (focus() === 'prompt') write(oneLine(text).slice(0, LONGEST_ANSWER), false);
    else if (focus() !== 'confirm') {
      // Kept even where there is nobody to write to yet.
      if (focus() !== 'composer') compose(deck);
      edit(deck, paste(text));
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
    if (input.type === 'mouse') applyMouse(deck, input);
    else if (focus() === 'typing' && get().layout && !leaves) passToPane(deck, input);
    else if (input.type === 'text') write(input.text, isLast);
    else if (input.type === 'paste') takePaste(input.text);
    else if (isEnter(input) && focus() === 'composer') pressEnterInComposer(index);
    else press(input.name, isLast);
  }

  if (inputs.length === 0) return;
  const isText = focus() === 'agents' && inputs.some(({ type }) => type === 'text');
  noteStroke(get(), { key: loneKeyOf(inputs), isText });
  if (ignoreLateKey(deck)) return;
  if ((get().notice ?? get().info) !== null) notify(deck, null);
  const text = asText(inputs) ?? '';
  if (PASTED_LINE.test(text) && !isWriting() && focus() !== 'typing') takePaste(text);
  else inputs.forEach(apply);
}
