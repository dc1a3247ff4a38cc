import type { Profile } from './profile.ts';

/** The only keys that a send may press. Escape and Ctrl-C are not among them. */
export const KEY_BYTES = {
  Enter: '\r',
  'Alt-Enter': '\x1b\r',
  Tab: '\t',
  'Ctrl-Q': '\x11',
  'Ctrl-U': '\x15',
} as const;
export type Key = keyof typeof KEY_BYTES;

export const KEY_NAMES = Object.keys(KEY_BYTES) as Key[];

export type IfBusy = 'queue' | 'inbox';

/** How to type into an agent: the half of a profile that a send reads. */
export type InputSettings = Profile['input'];

/** What a box shows in place of a long paste. */
export type PasteMarker = InputSettings['markers'][number];

/** What to do with this text if the agent is busy. `asked` is the sender's or the config's choice. */
export function ifBusyOf(
  { ifBusy, maxQueuedChars = Infinity, maxQueuedLines = Infinity }: InputSettings,
  asked: IfBusy | undefined,
  text: string,
): IfBusy {
  const isTooLarge = text.length > maxQueuedChars || text.split('\n').length > maxQueuedLines;
  return isTooLarge ? 'inbox' : (asked ?? ifBusy);
}
