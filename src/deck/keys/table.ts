import { clamp } from '../geometry.ts';
import type { Focus } from '../layout.ts';
import type { DeckState } from '../store/state.ts';
import { type Binding, back, movement, rowsOf } from './binding.ts';
import { COMPOSER_KEYS } from './composer.ts';
import { DETAIL_KEYS, INBOX_KEYS, RECEIPT_KEYS } from './mail.ts';

export type Scope = Focus | 'anywhere';

export const SCOPE_TITLES: Record<Scope, string> = {
  agents: 'Agent list',
  composer: 'Composer',
  receipts: 'Receipts',
  inbox: 'Inbox',
  detail: 'One message',
  help: 'Help',
  anywhere: 'Anywhere',
};

const hasAgents = ({ overview }: DeckState): boolean => Boolean(overview?.agents.length);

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
    { keys: ['i'], help: 'Open the inbox', hint: ['i', 'inbox'], run: (state) => state.openInbox() },
    { keys: ['q'], help: 'Quit', hint: ['q', 'quit'], run: (_, host) => host.quit() },
    { keys: ['?'], help: 'Show every key', hint: ['?', 'help'], run: (state) => state.focusOn('help') },
  ],
  composer: COMPOSER_KEYS,
  receipts: RECEIPT_KEYS,
  inbox: INBOX_KEYS,
  detail: DETAIL_KEYS,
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
  const scopes: Scope[] = ['agents', 'composer', 'receipts', 'inbox', 'detail', 'anywhere'];
  return scopes.flatMap((scope) => [null, { title: SCOPE_TITLES[scope] }, ...KEY_TABLE[scope]]).slice(1);
}
