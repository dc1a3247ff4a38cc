import type { State } from '../../agents/reading.ts';
import { STATUS_STYLES } from '../../delivery/status-style.ts';
import { stateStyle } from '../../fleet/state-style.ts';
import { FAILED_STYLE, NEW_STYLE } from '../select/agent-row.ts';
import type { Tone } from '../text/tone.ts';

/** A key or a glyph with its meaning, or with no `sign`, a heading. */
export interface PrimerEntry {
  sign: string;
  tone: Tone;
  text: string;
}

const heading = (text: string): PrimerEntry => ({ sign: '', tone: 'plain', text });
const key = (sign: string, text: string): PrimerEntry => ({ sign, tone: 'cyan', text });
const glyph = (style: { glyph: string; colour: Tone }, text: string): PrimerEntry => ({
  sign: style.glyph,
  tone: style.colour,
  text,
});
const state = (state: State, text: string): PrimerEntry => glyph(stateStyle({ state, stuck: false }), text);

const KEYS = [
  heading('Start here'),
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

const GLYPHS = [
  heading('Glyphs'),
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

export const PRIMER_COLUMN_WIDTH = 37;

/** What the help opens with: the keys that matter and the glyphs, side by side where there is room. */
export function primerRows(width: number): { entries: (PrimerEntry | null)[] }[] {
  if (width <= 2 * PRIMER_COLUMN_WIDTH)
    return [...KEYS, null, ...GLYPHS].map((entry) => ({ entries: [entry] }));
  return GLYPHS.map((entry, y) => ({ entries: [KEYS[y] ?? null, entry] }));
}
