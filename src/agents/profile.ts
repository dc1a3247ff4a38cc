import type * as z from 'zod';
import type { profileSchema } from './format/schema.ts';
import type { TimeLimit } from './time-limit.ts';
import type { TranscriptFormat } from './transcripts/format.ts';

/** A profile file, checked and with its defaults. The schema in `format/` says what each field means. */
export type ProfileData = z.output<typeof profileSchema> & { kind: string };

/** All that readback knows about one agent CLI. The engine that reads it holds no agent's name. */
export interface Profile extends Omit<ProfileData, 'transcript'> {
  transcript?: TranscriptFormat;
  /** Only for a profile from a user's file, whose patterns may never end. */
  limit?: TimeLimit;
}

export type ProcessShape = Profile['process'];
export type BoxShape = Profile['boxes'][number];
export type PlaceholderShape = Profile['placeholder'];
export type Rule = Profile['rules'][number];
export type Widget = Profile['widgets'][number];
export type HistoryShape = Profile['history'];
export type NoticeShape = HistoryShape['notices'][number];
export type FailureShape = HistoryShape['failures'][number];
export type EndingShape = Profile['endings'][number];
export type DialogShape = Profile['dialog'];
export type FormShape = DialogShape['forms'][number];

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
