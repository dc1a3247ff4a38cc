import { AGENT_LIST, ARRANGING, RENAME, SELECTING } from '../agents/keys.ts';
import { LEARN } from '../agents/learn.ts';
import { LIFECYCLE_KEYS } from '../agents/lifecycle.ts';
import { agentsOf } from '../agents/slice.ts';
import { OPEN_TRACK_PICKER, TRACK } from '../agents/track.ts';
import { COMPOSE, COMPOSE_REPLY, COMPOSER, EDITING } from '../composer/keys.ts';
import { FORWARD_LAST_ANSWER, REUSE_IN_VIEW, REUSE_RECEIPT } from '../composer/reuse.ts';
import { CONVERSATION, COPY_LAST_ANSWER, OPEN_CONVERSATION } from '../conversation/keys.ts';
import { ANSWERING, DIALOG } from '../dialog/keys.ts';
import { type Point, TEXT_INSET } from '../geometry.ts';
import { type Focus, footerRows, type Region } from '../layout.ts';
import { BROWSE_RECEIPTS, DETAIL, INBOX, OPEN_FAILURE, OPEN_INBOX, RECEIPTS } from '../mail/keys.ts';
import { PANE_KEYS } from '../pane/keys.ts';
import { TYPING } from '../pane/typing.ts';
import { OPEN_PLANS, PLANS } from '../plans/keys.ts';
import { CONFIRM } from '../shared/confirm.ts';
import {
  type Binding,
  goingBack,
  type Hint,
  type Mode,
  movement,
  only,
  pageOf,
  ROWS_PER_NOTCH,
} from '../shared/mode.ts';
import { PROMPT } from '../shared/prompt.ts';
import { type Deck, goBack, openOver } from '../shared/slice.ts';
import { ACKNOWLEDGE } from '../status/alarms.ts';
import type { DeckState } from '../store.ts';
import { dim, type Line, lineWidth } from '../text/line.ts';
import type { PanelView } from '../text/panel.ts';
import { helpLines } from './help.ts';

type DeckKey = Binding<DeckState>;

const hasAgents = (state: DeckState): boolean => agentsOf(state).length > 0;

const HELP: DeckKey = { keys: ['?'], help: 'Show every key', run: (deck) => openOver(deck, 'help') };

/** In the order of the footer, which drops from the end. */
const LIST_KEYS: DeckKey[] = [
  ACKNOWLEDGE,
  ...only(hasAgents, [...ANSWERING, ...SELECTING, COMPOSE]),
  OPEN_FAILURE,
  OPEN_PLANS,
  ...only(hasAgents, [OPEN_CONVERSATION]),
  OPEN_INBOX,
  ...only(hasAgents, [...ARRANGING, ...PANE_KEYS, COPY_LAST_ANSWER, FORWARD_LAST_ANSWER, RENAME, LEARN]),
  ...LIFECYCLE_KEYS,
  BROWSE_RECEIPTS,
  OPEN_TRACK_PICKER,
  { keys: ['q'], help: 'Quit', hint: 'quit', run: ({ controls }) => controls.quit() },
  { ...HELP, hint: 'help' },
];

/** Adds the keys of a feature above it, and the help. The way back stays last. */
function withKeys(mode: Mode<DeckState>, more: DeckKey[]): Mode<DeckState> {
  return { ...mode, keys: mode.keys.toSpliced(-1, 0, ...more, HELP) };
}

/** Input, the mouse, the footer, the help and docs/reference/keys.md all come from here. It is in the order of the help. */
export const MODES: Record<Focus | 'editing' | 'anywhere', Mode<DeckState>> = {
  agents: { ...AGENT_LIST, keys: LIST_KEYS },
  dialog: DIALOG,
  typing: TYPING,
  confirm: CONFIRM,
  prompt: PROMPT,
  track: TRACK,
  composer: COMPOSER,
  editing: EDITING,
  receipts: withKeys(RECEIPTS, REUSE_RECEIPT),
  inbox: withKeys(INBOX, REUSE_RECEIPT),
  detail: withKeys(DETAIL, REUSE_RECEIPT),
  plans: withKeys(PLANS, REUSE_RECEIPT),
  conversation: withKeys({ ...CONVERSATION, keys: [COMPOSE_REPLY, ...CONVERSATION.keys] }, REUSE_IN_VIEW),
  anywhere: {
    title: 'Anywhere but in a pane',
    keys: [
      { keys: ['ctrl-c'], help: 'Quit', run: ({ controls }) => controls.quit() },
      { keys: ['ctrl-z'], help: 'Suspend to the shell', run: ({ controls }) => controls.suspend() },
    ],
  },
  help: {
    title: 'Help',
    keys: [...movement('help', 'scroll', scrollHelp), goingBack(['esc', '?', 'q'], goBack)],
    wheel: (deck, by) => scrollHelp(deck, by * ROWS_PER_NOTCH),
  },
};

function helpPage(state: DeckState, by = 0): ReturnType<typeof pageOf> {
  const { help: _, ...others } = MODES;
  const asked = state.under === 'agents' ? undefined : MODES[state.under];
  return pageOf(state, 'help', helpLines(Object.values(others), state.size, asked), by);
}

export function selectHelp(state: DeckState): PanelView {
  const { lines, below } = helpPage(state);
  return { title: 'Keys', notes: [below > 0 && '↓ every key'], focused: true, lines };
}

function scrollHelp({ get, set }: Deck<DeckState>, by: number): void {
  set({ pageTop: helpPage(get(), by).top });
}

/** Where a mode is drawn. Typing goes on in the panel that otherwise only shows the pane's screen. */
export function regionOf(focus: Focus): Region {
  return focus === 'typing' ? 'screen' : focus;
}

/** In a terminal too small for the deck, Enter must not send a text that is not on screen. */
export function activeBindings(state: DeckState): DeckKey[] {
  const own = state.layout ? [...MODES[state.focus].keys, ...EDITING.keys] : [];
  return [...own, ...MODES.anywhere.keys].filter(({ when }) => when?.(state) ?? true);
}

/** The footer's hints. Keys that fix the selected agent, such as `s submit`, come first. */
export function selectHints(state: DeckState): Hint[] {
  const active = activeBindings(state);
  const offered = active.filter(({ suggested }) => suggested?.(state) ?? true);
  const isFix = ({ suggested, ignoredInText }: DeckKey): boolean => Boolean(suggested && ignoredInText);
  const ordered = [...offered.filter(isFix), ...offered.filter((binding) => !isFix(binding))];
  // Of two bindings of one key, only the first acts.
  const acting = ordered.filter((each) => each === active.find(({ keys }) => keys[0] === each.keys[0]));
  const hints = acting.flatMap(({ keys: [key = ''], hint }): Hint[] =>
    hint ? [typeof hint === 'string' ? [key, hint] : hint(state)] : [],
  );
  // The last hint is `? help` or the way back, so it is the one that stays.
  while (hints.length > 1 && hintRows(hints, state.size.width).length > footerRows(state.size))
    hints.splice(-2, 1);
  return hints;
}

function hintRows(hints: Hint[], width: number): Line[] {
  const rows: Line[] = [];
  for (const [keys, label] of hints) {
    const hint: Line = [{ text: `${keys} `, tone: 'cyan' }, dim(label)];
    const longer = [...(rows.at(-1) ?? []), { text: '  ' }, ...hint];
    if (rows.length > 0 && lineWidth(longer) <= width - 2) rows[rows.length - 1] = longer;
    else rows.push(hint);
  }
  return rows;
}

export function footerLines(state: DeckState): Line[] {
  return hintRows(selectHints(state), state.size.width);
}

/** Where the terminal's own cursor belongs, which is also where an input method opens its window. */
export function selectCursor(state: DeckState): Point | null {
  const rect = state.layout?.[regionOf(state.focus)];
  const cursor = rect && MODES[state.focus].cursor?.(state);
  return cursor ? { x: rect.x + TEXT_INSET + cursor.x, y: rect.y + 1 + cursor.y } : null;
}
