import type { State } from '../../agents/reading.ts';
import { STATUS_STYLES } from '../../delivery/wording.ts';
import { stateStyle } from '../../fleet/agent.ts';
import { FAILED_STYLE, NEW_STYLE, RECOVERING_STYLE, STALLED_STYLE } from '../agents/row.ts';
import { inside, type Size } from '../geometry.ts';
import type { Binding, Mode } from '../shared/mode.ts';
import { type Line, lineWidth, type Tone } from '../text/line.ts';
import { wrapLine } from '../text/wrap.ts';

const PRIMER_COLUMN_WIDTH = 37;
const PRIMER_SIGN_WIDTH = 6;
const ALL_KEYS_WIDTH = 30;
const ONE_KEY_WIDTH = 14;
const WIDTH_FOR_ALL_KEYS = 76;

const heading = (text: string): Line => [{ text, bold: true }];
const state = (state: State, text: string): Line => glyph(stateStyle({ state, stuck: false }), text);

function key(sign: string, text: string, signWidth = PRIMER_SIGN_WIDTH): Line {
  return [{ text: sign.padEnd(signWidth), tone: 'cyan' }, { text }];
}

function glyph(style: { glyph: string; colour: Tone }, text: string): Line {
  return [{ text: style.glyph.padEnd(PRIMER_SIGN_WIDTH), tone: style.colour }, { text }];
}

const KEYS: Line[] = [
  heading('Start here'),
  key('n', 'next agent that needs you'),
  key('y d', 'allow once, or deny'),
  key('1-9', "choose a dialog's option"),
  key('enter', 'write a message'),
  key('space', 'mark, to write to several'),
  key('v', 'read the conversation'),
  key('p', 'show the plans'),
  key('t', 'type in the pane'),
  key('g', 'go to the pane'),
  key('s x', 'submit or clear a draft'),
  key('/', 'filter the list'),
  key('o O', 'change order or grouping'),
  key('tab i', 'receipts, or the inbox'),
  key('S X', 'start or stop an agent'),
  key('I R', 'interrupt or restart it'),
  key('q', 'quit'),
];

const GLYPHS: Line[] = [
  heading('Glyphs'),
  state('blocked', 'blocked: a dialog or a limit'),
  glyph(FAILED_STYLE, 'its last turn failed'),
  glyph(STALLED_STYLE, 'stalled: busy, with no progress'),
  glyph(RECOVERING_STYLE, 'held up, and goes on by itself'),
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
function primerLines(width: number): Line[] {
  if (width <= 2 * PRIMER_COLUMN_WIDTH) return [...KEYS, [], ...GLYPHS];
  return GLYPHS.map((right, y) => {
    const left = KEYS[y] ?? [];
    return [...left, { text: ' '.repeat(PRIMER_COLUMN_WIDTH - lineWidth(left)) }, ...right];
  });
}

/**
 * The primer, or the mode that help was `asked` in, and then each mode's title and keys. A narrow help gives only the
 * first of a binding's keys.
 */
export function helpLines<State>(modes: Mode<State>[], size: Size, asked?: Mode<State>): Line[] {
  const { width } = inside(size);
  function linesOf({ keys, help }: Binding<State>): Line[] {
    const [signs = '', signWidth] =
      width >= WIDTH_FOR_ALL_KEYS ? [keys.join(' '), ALL_KEYS_WIDTH] : [keys[0], ONE_KEY_WIDTH];
    return wrapLine(help, width - signWidth - 1).map((row, y) => key(y > 0 ? '' : signs, row, signWidth));
  }
  const section = ({ title, keys }: Mode<State>): Line[] => [heading(title), ...keys.flatMap(linesOf)];
  return [
    ...(asked ? section(asked) : primerLines(width)),
    ...modes.flatMap((mode) => (mode === asked ? [] : [[], ...section(mode)])),
  ];
}
