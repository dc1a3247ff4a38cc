import { widthOf } from '../../system/ansi/width.ts';
import { inside } from '../geometry.ts';
import type { Focus } from '../layout.ts';
import type { DeckState } from '../store/state.ts';
import { AGENT_KEYS } from './agents.ts';
import { type Binding, back, type Hint, movement, scrollPage } from './binding.ts';
import { COMPOSER_KEYS } from './composer.ts';
import { CONVERSATION_KEYS } from './conversation.ts';
import { DETAIL_KEYS, INBOX_KEYS, RECEIPT_KEYS } from './mail.ts';
import { CONFIRM_KEYS, PROMPT_KEYS, TRACK_KEYS, TYPING_KEYS } from './modes.ts';
import { type PrimerEntry, primerRows } from './primer.ts';

type Scope = Focus | 'anywhere';

const SCOPE_TITLES: Record<Scope, string> = {
  agents: 'Agent list',
  prompt: 'Filter, search and rename',
  confirm: 'Confirming',
  typing: 'Typing in a pane',
  track: 'Tracking a pane',
  composer: 'Composer',
  receipts: 'Receipts',
  inbox: 'Inbox',
  detail: 'One message',
  conversation: 'A conversation',
  help: 'Help',
  anywhere: 'Anywhere but in a pane',
};

export function scrollHelp(state: DeckState, by: number): void {
  scrollPage(state, 'help', helpPage(state).length, by);
}

/** Every key of the deck. Input, the footer, the help and docs/keys.md all come from here. */
export const KEY_TABLE: Record<Scope, Binding[]> = {
  agents: AGENT_KEYS,
  prompt: PROMPT_KEYS,
  confirm: CONFIRM_KEYS,
  typing: TYPING_KEYS,
  track: TRACK_KEYS,
  composer: COMPOSER_KEYS,
  receipts: RECEIPT_KEYS,
  inbox: INBOX_KEYS,
  detail: DETAIL_KEYS,
  conversation: CONVERSATION_KEYS,
  help: [
    ...movement('help', 'scroll', scrollHelp),
    { keys: ['esc', '?', 'q'], help: 'Back to the list', hint: ['esc', 'back'], run: back },
  ],
  anywhere: [
    { keys: ['ctrl-c'], help: 'Quit', run: (_, controls) => controls.quit() },
    { keys: ['ctrl-z'], help: 'Suspend to the shell', run: (_, controls) => controls.suspend() },
  ],
};

export function activeBindings(state: DeckState): Binding[] {
  return [...KEY_TABLE[state.focus], ...KEY_TABLE.anywhere].filter(({ when }) => when?.(state) ?? true);
}

/**
 * The footer's hints. Keys that fix the selected agent, such as `s submit`, come first: a narrow footer drops
 * from the end.
 */
export function selectHints(state: DeckState): Hint[] {
  const bindings = activeBindings(state);
  const offered = bindings.filter(({ suggested }) => suggested?.(state) ?? true);
  const isFix = ({ suggested, ignoredInText }: Binding): boolean => Boolean(suggested && ignoredInText);
  const ordered = [...offered.filter(isFix), ...offered.filter((binding) => !isFix(binding))];
  const hints = ordered.flatMap(({ hint }) =>
    hint ? [typeof hint === 'function' ? hint(state) : hint] : [],
  );
  const width = (): number => widthOf(hints.map(([keys, label]) => ` ${keys} ${label} `).join(''));
  // The last hint is `? help` or the way back, so it is the one that stays.
  while (hints.length > 1 && width() > state.size.width) hints.splice(-2, 1);
  return hints;
}

export type HelpRow = { title: string } | Pick<Binding, 'keys' | 'help'> | null;

/** The table as a list: for each scope its title and its keys, with null between scopes. */
export function helpRows(): HelpRow[] {
  const scopes: Scope[] = [
    'agents',
    'typing',
    'confirm',
    'prompt',
    'track',
    'composer',
    'receipts',
    'inbox',
    'detail',
    'conversation',
    'anywhere',
  ];
  return scopes.flatMap((scope) => [null, { title: SCOPE_TITLES[scope] }, ...KEY_TABLE[scope]]).slice(1);
}

export type HelpPageRow = HelpRow | { entries: (PrimerEntry | null)[] };

export function helpPage({ size }: DeckState): HelpPageRow[] {
  return [...primerRows(inside(size).width), null, ...helpRows()];
}
