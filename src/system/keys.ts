const SENDING_KEY_BYTES = {
  Enter: '\r',
  'Alt-Enter': '\x1b\r',
  'Shift-Enter': '\x1b[13;2u',
  'Ctrl-Enter': '\x1b[13;5u',
  Tab: '\t',
  // Ctrl-C, D and Z would end or suspend an agent. H, I and M are Backspace, Tab and Enter, and U clears the box.
  'Ctrl-A': '\x01',
  'Ctrl-B': '\x02',
  'Ctrl-E': '\x05',
  'Ctrl-F': '\x06',
  'Ctrl-G': '\x07',
  'Ctrl-J': '\x0a',
  'Ctrl-K': '\x0b',
  'Ctrl-L': '\x0c',
  'Ctrl-N': '\x0e',
  'Ctrl-O': '\x0f',
  'Ctrl-P': '\x10',
  'Ctrl-Q': '\x11',
  'Ctrl-R': '\x12',
  'Ctrl-S': '\x13',
  'Ctrl-T': '\x14',
  'Ctrl-V': '\x16',
  'Ctrl-W': '\x17',
  'Ctrl-X': '\x18',
  'Ctrl-Y': '\x19',
};

/** The only keys that a send may press. Escape and Ctrl-C are not among them. */
export const KEY_BYTES = { ...SENDING_KEY_BYTES, 'Ctrl-U': '\x15' };
export type Key = keyof typeof KEY_BYTES;

/** The keys that may stop a turn. Only an interrupt presses them. */
export const INTERRUPT_KEY_BYTES = { Escape: '\x1b', 'Ctrl-C': '\x03' };

/** The keys that may submit or queue a message. */
export const SENDING_KEYS = Object.keys(SENDING_KEY_BYTES) as (keyof typeof SENDING_KEY_BYTES)[];

export const SENDING_KEYS_IN_WORDS =
  'Enter, Alt-Enter, Shift-Enter, Ctrl-Enter, Tab, or Ctrl-A to Ctrl-Y except C, D, H, I, M and U';
