/** Ctrl-C, D and Z would end or suspend an agent. H, I and M are Backspace, Tab and Enter, and U clears the box. */
const LETTERS = [
  'A',
  'B',
  'E',
  'F',
  'G',
  'J',
  'K',
  'L',
  'N',
  'O',
  'P',
  'Q',
  'R',
  'S',
  'T',
  'V',
  'W',
  'X',
  'Y',
] as const;

const SENDING_KEY_BYTES = {
  Enter: '\r',
  'Alt-Enter': '\x1b\r',
  'Shift-Enter': '\x1b[13;2u',
  'Ctrl-Enter': '\x1b[13;5u',
  Tab: '\t',
  ...(Object.fromEntries(
    LETTERS.map((letter) => [`Ctrl-${letter}`, String.fromCharCode(letter.charCodeAt(0) - 64)]),
  ) as Record<`Ctrl-${(typeof LETTERS)[number]}`, string>),
};

/** The only keys that a send may press. Escape and Ctrl-C are not among them. */
export const KEY_BYTES = { ...SENDING_KEY_BYTES, 'Ctrl-U': '\x15' };
export type Key = keyof typeof KEY_BYTES;

/** The keys that may submit or queue a message. */
export const SENDING_KEYS = Object.keys(SENDING_KEY_BYTES) as (keyof typeof SENDING_KEY_BYTES)[];

export const SENDING_KEYS_IN_WORDS =
  'Enter, Alt-Enter, Shift-Enter, Ctrl-Enter, Tab, or Ctrl-A to Ctrl-Y except C, D, H, I, M and U';
