import { scrollConversation } from '../conversation/keys.ts';
import { type Edit, paste, textOf } from '../editor/editor.ts';
import { EDITOR_KEYS } from '../editor/keys.ts';
import { viewport } from '../editor/wrapping.ts';
import { textWidth } from '../geometry.ts';
import { type Binding, type Mode, only } from '../shared/mode.ts';
import { editPrompt } from '../shared/prompt.ts';
import { roomIn } from '../shared/slice.ts';
import { editForm, FORM_KEYS, openForm } from './form.ts';
import { send } from './send.ts';
import {
  askForFile,
  type ComposerDeck,
  type ComposerState,
  closeComposer,
  compose,
  editElsewhere,
  recallSent,
  setAndSave,
  setEditor,
} from './slice.ts';
import { selectComposer } from './view.ts';

type ComposerKey = Binding<ComposerState>;

/** Edits whichever has the keys: a question, the form, or the message. */
export function edit(deck: ComposerDeck, change: Edit): void {
  const { editor, form, focus } = deck.get();
  if (focus === 'prompt') editPrompt(deck, change);
  else if (form && focus === 'composer') editForm(deck, change);
  else setEditor(deck, change(editor));
}

function isOnEdgeRow({ editor, size }: ComposerState, edge: 'top' | 'bottom'): boolean {
  const { rows, cursor } = viewport(editor.buffer, { width: textWidth(size), height: 3 });
  return cursor.y === (edge === 'top' ? 0 : rows.length - 1);
}

function toggleCommand(deck: ComposerDeck): void {
  const { settings } = deck.get();
  setAndSave(deck, { settings: { ...settings, slash: !settings.slash } });
}

function turnPage(deck: ComposerDeck, by: 1 | -1): void {
  scrollConversation(deck, by * roomIn(deck.get(), 'conversation').height);
}

const WRITING: ComposerKey[] = [
  { keys: ['enter'], help: 'Send', hint: 'send', run: send },
  {
    keys: ['ctrl-r'],
    help: "Run a text that starts with / as the agent's own command, or not",
    hint: 'command or text',
    when: ({ editor }) => textOf(editor).startsWith('/'),
    run: toggleCommand,
  },
  {
    keys: ['ctrl-t'],
    help: 'Set when it goes, its due time, a check and recovery',
    hint: 'options',
    run: openForm,
  },
  {
    keys: ['alt-enter', 'ctrl-j', 'shift-enter'],
    help: 'Add a line',
    hint: 'new line',
    run: (deck) => edit(deck, paste('\n')),
  },
  { keys: ['ctrl-g'], help: 'Edit in $VISUAL or $EDITOR', hint: 'editor', run: editElsewhere },
  { keys: ['ctrl-o'], help: 'Insert a file', hint: 'file', run: askForFile },
  {
    keys: ['up', 'ctrl-p'],
    help: 'From the top row: an earlier message',
    when: (state) => isOnEdgeRow(state, 'top'),
    run: (deck) => recallSent(deck, 1),
  },
  {
    keys: ['down', 'ctrl-n'],
    help: 'From the bottom row: a later one, then your own text',
    when: (state) => isOnEdgeRow(state, 'bottom'),
    run: (deck) => recallSent(deck, -1),
  },
  { keys: ['pgup'], help: 'Under a conversation: up a page of it', run: (deck) => turnPage(deck, -1) },
  { keys: ['pgdn'], help: 'Under a conversation: down a page of it', run: (deck) => turnPage(deck, 1) },
  {
    keys: ['esc'],
    help: 'Back, keeping the text',
    hint: 'back',
    run: closeComposer,
  },
];

export const EDITING: Mode<ComposerState> = {
  title: 'Editing any text',
  keys: EDITOR_KEYS.map(({ keys, help, command }) => ({
    keys,
    help,
    when: ({ focus }) => focus === 'composer' || focus === 'prompt',
    run: (deck) => edit(deck, (editor) => command(editor, textWidth(deck.get().size))),
  })),
};

export const COMPOSE: ComposerKey = {
  keys: ['enter'],
  help: 'Write to the marked, or else the selected',
  hint: 'compose',
  run: compose,
};

export const COMPOSE_REPLY: ComposerKey = { ...COMPOSE, help: 'Write to this agent', hint: 'reply' };

export const COMPOSER: Mode<ComposerState> = {
  title: 'Composer',
  keys: [...only(({ form }) => !form, WRITING), ...only(({ form }) => Boolean(form), FORM_KEYS)],
  click: (deck) => deck.get().focus === 'composer' || compose(deck),
  cursor: (state) => selectComposer(state).cursor,
};
