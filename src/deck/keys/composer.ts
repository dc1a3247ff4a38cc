import { paste, replace, textOf } from '../editor/editor.ts';
import { completePath, editExternally } from '../editor/external.ts';
import { EDITOR_KEYS } from '../editor/keys.ts';
import { composerWidth, isOnEdgeRow } from '../select/composer.ts';
import { isPicking } from '../select/plan-form.ts';
import type { DeckState } from '../store/state.ts';
import { type Binding, rowsOf } from './binding.ts';

const isWriting = ({ filePrompt, planForm }: DeckState): boolean => filePrompt === null && planForm === null;
const isNamingFile = ({ filePrompt }: DeckState): boolean => filePrompt !== null;
const isPlanning = ({ planForm }: DeckState): boolean => planForm !== null;

const WRITING: Binding[] = [
  { keys: ['enter'], help: 'Send', hint: ['enter', 'send'], run: (state) => void state.send() },
  {
    keys: ['ctrl-r'],
    help: "Run a text that starts with / as the agent's own command, or not",
    hint: ['ctrl-r', 'command or text'],
    when: ({ editor }) => textOf(editor).startsWith('/'),
    run: ({ settings, changeSettings }) => changeSettings({ ...settings, slash: !settings.slash }),
  },
  {
    keys: ['ctrl-t'],
    help: 'Set when it goes, and when its answer is due',
    hint: ['ctrl-t', 'when'],
    run: (state) => state.openPlanForm(),
  },
  {
    keys: ['alt-enter', 'ctrl-j', 'shift-enter'],
    help: 'Add a line',
    hint: ['alt-enter', 'new line'],
    run: (state) => state.edit(paste('\n')),
  },
  {
    keys: ['ctrl-g'],
    help: 'Edit in $VISUAL or $EDITOR',
    hint: ['ctrl-g', 'editor'],
    run: (state, controls) => void state.rewrite((text) => controls.handOver(() => editExternally(text))),
  },
  {
    keys: ['ctrl-o'],
    help: 'Insert a file',
    hint: ['ctrl-o', 'file'],
    run: (state) => state.askForFile(true),
  },
  {
    keys: ['up', 'ctrl-p'],
    help: 'From the top row: an earlier message',
    when: (state) => isOnEdgeRow(state, 'top'),
    run: (state) => state.recallSent(1),
  },
  {
    keys: ['down', 'ctrl-n'],
    help: 'From the bottom row: a later one, then your own text',
    when: (state) => isOnEdgeRow(state, 'bottom'),
    run: (state) => state.recallSent(-1),
  },
  ...([-1, 1] as const).map(
    (by): Binding => ({
      keys: [by < 0 ? 'pgup' : 'pgdn'],
      help: `Under a conversation: ${by < 0 ? 'up' : 'down'} a page of it`,
      run: (state) => state.scrollConversation(by * rowsOf(state, 'conversation')),
    }),
  ),
  {
    keys: ['esc'],
    help: 'Back, keeping the text',
    hint: ['esc', 'back'],
    run: (state) => state.focusOn(state.conversation ? 'conversation' : 'agents'),
  },
];

const NAMING_FILE: Binding[] = [
  {
    keys: ['enter'],
    help: 'After ctrl-o: insert the file',
    hint: ['enter', 'insert'],
    run: (state) => void state.loadNamedFile(),
  },
  {
    keys: ['tab'],
    help: 'After ctrl-o: complete the path',
    hint: ['tab', 'complete'],
    run: (state) => state.edit((prompt) => replace(completePath(textOf(prompt)))(prompt)),
  },
  {
    keys: ['esc'],
    help: 'After ctrl-o: back to the message',
    hint: ['esc', 'cancel'],
    run: (state) => state.askForFile(false),
  },
];

const PLANNING: Binding[] = [
  {
    keys: ['enter', 'ctrl-t'],
    help: 'After ctrl-t: accept',
    hint: ['enter', 'accept'],
    run: (state) => state.acceptPlanForm(),
  },
  {
    keys: ['down', 'tab', 'ctrl-n'],
    help: 'After ctrl-t: next row',
    hint: ['↑↓', 'move'],
    run: (state) => state.movePlanCursor(1),
  },
  {
    keys: ['up', 'shift-tab', 'ctrl-p'],
    help: 'After ctrl-t: previous row',
    run: (state) => state.movePlanCursor(-1),
  },
  {
    keys: ['space'],
    help: 'After ctrl-t: go after this message, or not',
    hint: ['space', 'tick'],
    when: isPicking,
    run: (state) => state.toggleEarlier(),
  },
  {
    keys: ['esc'],
    help: 'After ctrl-t: leave it as it was',
    hint: ['esc', 'cancel'],
    run: (state) => state.cancelPlanForm(),
  },
];

function only(mode: (state: DeckState) => boolean, bindings: Binding[]): Binding[] {
  return bindings.map((binding) => ({
    ...binding,
    when: (state) => mode(state) && (binding.when?.(state) ?? true),
  }));
}

export const COMPOSER_KEYS: Binding[] = [
  ...only(isWriting, WRITING),
  ...only(isNamingFile, NAMING_FILE),
  ...only(isPlanning, PLANNING),
  ...EDITOR_KEYS.map(
    ({ keys, help, command }): Binding => ({
      keys,
      help,
      run: (state) => state.edit((editor) => command(editor, composerWidth(state))),
    }),
  ),
];
