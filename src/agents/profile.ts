import type * as z from 'zod';
import type { profileSchema } from './format/schema.ts';
import type { TimeLimit } from './time-limit.ts';
import type { TranscriptFormat } from './transcripts/format.ts';

/** A profile file, checked and with its defaults. The schema in `format/` says what each field means. */
export type ProfileData = z.output<typeof profileSchema> & { kind: string };

/** All that readback knows about one agent CLI. The engine that reads it holds no agent's name. */
export interface Profile extends Omit<ProfileData, 'transcript'> {
  transcript?: TranscriptFormat;
  /** Only for a profile from a user's file. */
  limit?: TimeLimit;
}

export type ProcessShape = Profile['process'];
export type BoxShape = Profile['boxes'][number];
export type PlaceholderShape = Profile['placeholder'];
export type Rule = Profile['rules'][number];
export type Widget = Profile['widgets'][number];
export type HistoryShape = Profile['history'];
export type NoticeShape = HistoryShape['notices'][number];
export type Failure = HistoryShape['failures'][number];
export type Ending = Profile['endings'][number];
export type DialogShape = Profile['dialog'];
