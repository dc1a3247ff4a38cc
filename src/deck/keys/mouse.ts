import { excerpt } from '../excerpt.ts';
import { clamp, contains, inside } from '../geometry.ts';
import type { Focus, Region } from '../layout.ts';
import { visibleRows } from '../select/agents.ts';
import { selectLayout } from '../select/layout.ts';
import { selectScreen } from '../select/screen.ts';
import type { DeckState } from '../store/state.ts';
import type { Input } from '../terminal/input.ts';
import { back } from './binding.ts';
import { scrollConfirm } from './modes.ts';
import { scrollHelp } from './table.ts';

interface Target {
  /** `y` counts rows from the first inside the border. */
  click?(state: DeckState, y: number): void;
  wheel?(state: DeckState, by: number): void;
}

const ROWS_PER_NOTCH = 3;

function clickAgent(state: DeckState, y: number): void {
  const rect = selectLayout(state)?.agents;
  const row = rect && visibleRows(state, inside(rect))[y];
  if (row) state.select(row.agent);
  back(state);
}

function scrollAgents(state: DeckState, by: number): void {
  // While a message to api is being written, the preview must not change to web's screen.
  if (state.focus !== 'composer') state.moveSelection(by);
}

function scrollScreen(state: DeckState, by: number): void {
  const { frame, wraps } = selectScreen(state);
  const rect = selectLayout(state)?.screen;
  const most = frame && rect ? excerpt(frame, state.profiles.all, { ...inside(rect), wraps }).above : 0;
  state.scrollScreenTo(clamp(state.screenScroll - by * ROWS_PER_NOTCH, 0, most));
}

function scrollReceipts(state: DeckState, by: number): void {
  // If the wheel took the focus from the composer, the next letters typed would be commands.
  if (state.focus === 'agents') state.browseReceipts();
  else if (state.focus === 'receipts') state.scrollMail(by);
}

const TARGETS: Partial<Record<Region, Target>> = {
  agents: { click: clickAgent, wheel: scrollAgents },
  screen: { click: back, wheel: scrollScreen },
  receipts: { click: (state, y) => state.clickReceipt(y), wheel: scrollReceipts },
  inbox: { click: (state, y) => state.clickReceipt(y), wheel: (state, by) => state.scrollMail(by) },
  detail: { wheel: (state, by) => state.scrollMail(by) },
  conversation: {
    click: (state) => state.focusOn('conversation'),
    wheel: (state, by) => state.scrollConversation(by * ROWS_PER_NOTCH),
  },
  composer: { click: (state) => state.focus === 'composer' || state.compose() },
  confirm: { wheel: scrollConfirm },
  track: { wheel: (state, by) => state.moveTrackPicker(by) },
  help: { wheel: (state, by) => scrollHelp(state, by * ROWS_PER_NOTCH) },
};

/** In these modes a click does nothing, and the wheel scrolls only one region. Only a key leaves them. */
const MOUSE_LIMITED_TO: Partial<Record<Focus, Region>> = {
  prompt: 'prompt',
  confirm: 'confirm',
  typing: 'screen',
};

export function applyMouse(state: DeckState, { action, at }: Extract<Input, { type: 'mouse' }>): void {
  const under = Object.entries(selectLayout(state) ?? {}).find(([, rect]) => contains(rect, at));
  if (!under) return;
  const [region, rect] = under;
  const limitedTo = MOUSE_LIMITED_TO[state.focus];
  if (limitedTo && (region !== limitedTo || action === 'click')) return;

  const target = TARGETS[region as Region];
  if (action === 'click') target?.click?.(state, at.y - rect.y - 1);
  else target?.wheel?.(state, action === 'wheel-up' ? -1 : 1);
}
