import type { State } from '../../agents/reading.ts';
import { STATUS_STYLES } from '../../delivery/wording.ts';
import { stateStyle } from '../../fleet/agent.ts';
import { FAILED_STYLE, NEW_STYLE } from '../agents/row.ts';
import { inside, type Size } from '../geometry.ts';
import type { Binding, Mode } from '../shared/mode.ts';
import type { Tone } from '../text/line.ts';

/** A key or a glyph with its meaning, or with no `sign`, a heading. */
export interface HelpEntry {
  text: string;
  sign?: string;
  tone?: Tone;
  /** Set for a row of the key table. The others are the primer's, whose columns are narrower. */
  signWidth?: number;
}

export const PRIMER_COLUMN_WIDTH = 37;
export const PRIMER_SIGN_WIDTH = 6;
const ALL_KEYS_WIDTH = 30;
const ONE_KEY_WIDTH = 14;
const WIDTH_FOR_ALL_KEYS = 76;

const key = (sign: string, text: string): HelpEntry => ({ sign, tone: 'cyan', text });
const state = (state: State, text: string): HelpEntry => glyph(stateStyle({ state, stuck: false }), text);

function glyph(style: { glyph: string; colour: Tone }, text: string): HelpEntry {
  return { sign: style.glyph, tone: style.colour, text };
}

const KEYS: HelpEntry[] = [
  { text: 'Start here' },
  key('n', 'next agent that needs you'),
  key('y d', 'allow once, or deny'),
  key('1-9', "choose a dialog's option"),
  key('enter', 'write a message'),
  key('space', 'mark, to write to several'),
  key('v', 'read the conversation'),
  key('t', 'type in the pane'),
  key('g', 'go to the pane'),
  key('s x', 'submit or clear a draft'),
  key('/', 'filter the list'),
  key('o O', 'change order or grouping'),
  key('tab i', 'receipts, or the inbox'),
  key('q', 'quit'),
];

const GLYPHS: HelpEntry[] = [
  { text: 'Glyphs' },
  state('blocked', 'blocked: a dialog or a limit'),
  glyph(FAILED_STYLE, 'its last turn failed'),
  state('draft', 'unsent text in its box'),
  state('scrolled', 'scrolled up'),
  state('busy', 'busy'),
  state('idle', 'idle'),
  glyph(NEW_STYLE, 'new: ended a turn unseen'),
  state('starting', 'starting'),
  state('exited', 'exited, or a message cancelled'),
  state('unknown', 'unknown, or unconfirmed'),
  key('●', 'marked'),
  glyph(STATUS_STYLES.inbox, 'undelivered mail'),
  glyph(STATUS_STYLES.pending, "a message in the agent's queue"),
  // Not in its own colour, which only a real delivery gets.
  glyph({ ...STATUS_STYLES.delivered, colour: 'plain' }, 'delivered, and seen to arrive'),
];

/** What the help opens with: the keys that matter and the glyphs, side by side where there is room. */
function primerRows(width: number): HelpEntry[][] {
  const blank = { text: '' };
  if (width <= 2 * PRIMER_COLUMN_WIDTH) return [...KEYS, blank, ...GLYPHS].map((entry) => [entry]);
  return GLYPHS.map((entry, y) => [KEYS[y] ?? blank, entry]);
}

/** The primer, and then each mode's title and keys. A narrow help gives only the first of a binding's keys. */
export function helpRows<State>(modes: Mode<State>[], size: Size): HelpEntry[][] {
  const { width } = inside(size);
  const isWide = width >= WIDTH_FOR_ALL_KEYS;
  const signWidth = isWide ? ALL_KEYS_WIDTH : ONE_KEY_WIDTH;
  const rowOf = ({ keys, help }: Binding<State>): HelpEntry[] => [
    { ...key((isWide ? keys : keys.slice(0, 1)).join(' '), help), signWidth },
  ];
  return [
    ...primerRows(width),
    ...modes.flatMap(({ title, keys }) => [[], [{ text: title }], ...keys.map(rowOf)]),
  ];
}
