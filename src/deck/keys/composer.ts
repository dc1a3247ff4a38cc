import { paste } from '../editor/editor.ts';
import { EDITOR_KEYS } from '../editor/keys.ts';
import { composerWidth } from '../select/composer.ts';
import { type Binding, back } from './binding.ts';

export const COMPOSER_KEYS: Binding[] = [
  { keys: ['enter'], help: 'Send', hint: ['enter', 'send'], run: (state) => void state.send() },
  {
    keys: ['alt-enter', 'ctrl-j', 'shift-enter'],
    help: 'Add a line',
    hint: ['alt-enter', 'new line'],
    run: (state) => state.edit(paste('\n')),
  },
  { keys: ['esc'], help: 'Back to the list, keeping the text', hint: ['esc', 'back'], run: back },
  ...EDITOR_KEYS.map(
    ({ keys, help, command }): Binding => ({
      keys,
      help,
      run: (state) => state.edit((editor) => command(editor, composerWidth(state))),
    }),
  ),
];
