import type { Profile } from './profile.ts';

export type IfBusy = 'queue' | 'inbox';

/** How to type into an agent: the half of a profile that a send reads. */
export type InputSettings = Profile['input'];

/** What a box shows in place of a long paste. */
export type PasteMarker = InputSettings['markers'][number];

/** Whether a paste of this text would not reach the model whole. */
export function isTooLong(input: InputSettings | undefined, text: string): boolean {
  const { maxBytes = Infinity, maxLines } = input ?? {};
  return Buffer.byteLength(text) > maxBytes || (maxLines !== undefined && text.split('\n').length > maxLines);
}

/** What to do with this text if the agent is busy. `asked` is the sender's or the config's choice. */
export function ifBusyOf(
  { ifBusy, maxQueuedChars = Infinity, maxQueuedLines = Infinity }: InputSettings,
  asked: IfBusy | undefined,
  text: string,
): IfBusy {
  const isTooLarge = text.length > maxQueuedChars || text.split('\n').length > maxQueuedLines;
  return isTooLarge ? 'inbox' : (asked ?? ifBusy);
}
