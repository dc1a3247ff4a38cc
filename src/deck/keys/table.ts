import { paste } from '../editor/editor.ts';
import { EDITOR_KEYS } from '../editor/keys.ts';
import { clamp, inside } from '../geometry.ts';
import type { Focus, Region } from '../layout.ts';
import { composerWidth } from '../select/composer.ts';
import { selectLayout } from '../select/layout.ts';
import type { DeckState } from '../store/state.ts';

/** What a key can ask of the process. */
export interface Host {
  quit(): void;
  suspend(): void;
}

export interface Binding {
  keys: string[];
  help: string;
  /** Its place in the footer: the keys as shown there, and a word. */
  hint?: [keys: string, label: string];
  /** Where this is false the key does nothing, and the footer leaves it out. */
  when?(state: DeckState): boolean;
  run(state: DeckState, host: Host): void;
}

export type Scope = Focus | 'anywhere';

export const SCOPE_TITLES: Record<Scope, string> = {
  agents: 'Agent list',
  composer: 'Composer',
  receipts: 'Receipts',
  help: 'Help',
  anywhere: 'Anywhere',
};

const hasAgents = ({ overview }: DeckState): boolean => Boolean(overview?.agents.length);
const back = (state: DeckState): void => state.focusOn('agents');

function rowsOf(state: DeckState, region: Region): number {
  const rect = selectLayout(state)?.[region];
  return rect ? inside(rect).height : 1;
}

/** The same keys move through every list. */
function movement(region: Region, label: string, move: (state: DeckState, by: number) => void): Binding[] {
  return [
    { keys: ['up', 'k'], help: 'Up', hint: ['↑↓', label], run: (state) => move(state, -1) },
    { keys: ['down', 'j'], help: 'Down', run: (state) => move(state, 1) },
    { keys: ['pgup'], help: 'Up a page', run: (state) => move(state, -rowsOf(state, region)) },
    { keys: ['pgdn'], help: 'Down a page', run: (state) => move(state, rowsOf(state, region)) },
    { keys: ['home'], help: 'To the top', run: (state) => move(state, Number.NEGATIVE_INFINITY) },
    { keys: ['end'], help: 'To the bottom', run: (state) => move(state, Number.POSITIVE_INFINITY) },
  ];
}

function scrollHelp(state: DeckState, by: number): void {
  const lastTop = Math.max(helpRows().length - rowsOf(state, 'help'), 0);
  state.scrollHelpTo(clamp(Math.min(state.helpTop, lastTop) + by, 0, lastTop));
}

/** Every key of the deck. Input, the footer, the help and docs/deck.md all come from here. */
export const KEY_TABLE: Record<Scope, Binding[]> = {
  agents: [
    ...movement('agents', 'select', (state, by) => state.moveSelection(by)).map((binding) => ({
      ...binding,
      when: hasAgents,
    })),
    {
      keys: ['enter'],
      help: 'Write to the marked, or else the selected',
      hint: ['enter', 'compose'],
      when: hasAgents,
      run: (state) => state.compose(),
    },
    {
      keys: ['space'],
      help: 'Mark or unmark, to write to several',
      hint: ['space', 'mark'],
      when: hasAgents,
      run: (state) => state.toggleMark(),
    },
    {
      keys: ['esc'],
      help: 'Unmark all',
      hint: ['esc', 'unmark'],
      when: ({ marked }) => marked.length > 0,
      run: (state) => state.clearMarks(),
    },
    {
      keys: ['tab'],
      help: 'Browse the receipts',
      hint: ['tab', 'receipts'],
      when: ({ overview }) => Boolean(overview?.receipts.length),
      run: (state) => state.browseReceipts(),
    },
    { keys: ['q'], help: 'Quit', hint: ['q', 'quit'], run: (_, host) => host.quit() },
    { keys: ['?'], help: 'Show every key', hint: ['?', 'help'], run: (state) => state.focusOn('help') },
  ],
  composer: [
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
  ],
  receipts: [
    ...movement('receipts', 'select', (state, by) => state.moveReceiptSelection(by)),
    { keys: ['esc', 'tab', 'q'], help: 'Back to the list', hint: ['esc', 'back'], run: back },
  ],
  help: [
    ...movement('help', 'scroll', scrollHelp),
    { keys: ['esc', '?', 'q'], help: 'Back to the list', hint: ['esc', 'back'], run: back },
  ],
  anywhere: [
    { keys: ['ctrl-c'], help: 'Quit', run: (_, host) => host.quit() },
    { keys: ['ctrl-z'], help: 'Suspend to the shell', run: (_, host) => host.suspend() },
  ],
};

export function activeBindings(state: DeckState): Binding[] {
  return [...KEY_TABLE[state.focus], ...KEY_TABLE.anywhere].filter(({ when }) => when?.(state) ?? true);
}

export function selectHints(state: DeckState): [keys: string, label: string][] {
  return activeBindings(state).flatMap(({ hint }) => (hint ? [hint] : []));
}

export type HelpRow = { title: string } | Pick<Binding, 'keys' | 'help'> | null;

/** The table as a list: for each scope its title and its keys, with null between scopes. */
export function helpRows(): HelpRow[] {
  const scopes: Scope[] = ['agents', 'composer', 'receipts', 'anywhere'];
  return scopes.flatMap((scope) => [null, { title: SCOPE_TITLES[scope] }, ...KEY_TABLE[scope]]).slice(1);
}
