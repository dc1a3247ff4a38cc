import type { Point } from '../geometry.ts';

export type Input =
  /** A key that is not text, named as the key table names it: `enter`, `ctrl-a`, `alt-left`. */
  | { type: 'key'; name: string; bytes: string }
  /** One or more printable keys. */
  | { type: 'text'; text: string }
  | { type: 'paste'; text: string }
  | { type: 'mouse'; action: 'click' | 'wheel-up' | 'wheel-down'; at: Point };

const NAMED_CODES: Record<number, string> = {
  8: 'backspace',
  9: 'tab',
  13: 'enter',
  27: 'esc',
  32: 'space',
  127: 'backspace',
  57414: 'enter', // the keypad's, in the kitty protocol
};
const LETTER_KEYS: Record<string, string> = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  F: 'end',
  H: 'home',
  Z: 'shift-tab',
};
const TILDE_KEYS: Record<number, string> = {
  1: 'home',
  3: 'delete',
  4: 'end',
  5: 'pgup',
  6: 'pgdn',
  7: 'home',
  8: 'end',
};
const MOUSE_BUTTONS = { 0: 'click', 64: 'wheel-up', 65: 'wheel-down' } as const;
const LAST_CODE_POINT = 0x10ffff;
/** A key that the deck has no use for, though an agent may. */
export const UNNAMED = 'unnamed';

/** The name of the key that sends this character. */
export function nameOf(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  if (NAMED_CODES[code]) return NAMED_CODES[code];
  return code < 32 ? `ctrl-${String.fromCharCode(code + 64).toLowerCase()}` : character;
}

/** Terminals report modifiers as one more than a bit field. */
function modified(name: string | undefined, modifiers = 1): string {
  if (name === undefined) return UNNAMED;
  const held = (bit: number, prefix: string): string => ((modifiers - 1) & bit ? prefix : '');
  return held(4, 'ctrl-') + held(2, 'alt-') + held(1, 'shift-') + name;
}

/** A key by its code point, as the kitty protocol and xterm's modifyOtherKeys send it. */
function coded(code: number, modifiers?: number): string {
  if (code > LAST_CODE_POINT) return UNNAMED;
  return modified(nameOf(String.fromCodePoint(code)), modifiers);
}

function mouse([button = -1, column = 1, row = 1]: number[]): Input | null {
  if (!(button in MOUSE_BUTTONS)) return null;
  const action = MOUSE_BUTTONS[button as keyof typeof MOUSE_BUTTONS];
  return { type: 'mouse', action, at: { x: column - 1, y: row - 1 } };
}

function keyName([first = 1, modifiers, third]: number[], final: string): string {
  if (final === 'u') return coded(first, modifiers);
  if (final !== '~') return modified(LETTER_KEYS[final], modifiers);
  return first === 27 && third !== undefined
    ? coded(third, modifiers)
    : modified(TILDE_KEYS[first], modifiers);
}

/** What a CSI or SS3 sequence means; null for one that is neither a key nor a use of the mouse. */
export function readSequence(bytes: string, parameters: string, final: string): Input | null {
  const numbers = parameters.split(';').map((field) => Number(/\d+/.exec(field)?.[0] ?? 1));
  if (parameters.startsWith('<')) return final === 'M' ? mouse(numbers) : null;
  if (/^[=>?]/.test(parameters)) return null;
  return { type: 'key', name: keyName(numbers, final), bytes };
}
