import type { Profile } from './profile.ts';

export type IfBusy = 'queue' | 'inbox';

/** How to type into an agent: the half of a profile that a send reads. */
export type InputSettings = Profile['input'];

/** What a box shows in place of a long paste. */
export type PasteMarker = InputSettings['markers'][number];

/** Whether a paste of this text would not reach the model whole. */
export function isTooLong(input: InputSettings | undefined, text: string): boolean {
  return input !== undefined && exceeds(text, input.maxPaste);
}

/** What to do with this text if the agent is busy. `asked` is the sender's or the config's choice. */
export function ifBusyOf(
  { ifBusy, maxQueued }: InputSettings,
  asked: IfBusy | undefined,
  text: string,
): IfBusy {
  return exceeds(text, maxQueued) ? 'inbox' : (asked ?? ifBusy);
}

function exceeds(text: string, { bytes, chars, lines }: InputSettings['maxPaste']): boolean {
  if (bytes !== undefined && Buffer.byteLength(text) > bytes) return true;
  if (chars !== undefined && text.length > chars) return true;
  return lines !== undefined && text.split('\n').length > lines;
}
