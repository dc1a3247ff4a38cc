import type { Config } from '../system/config/schema.ts';
import { BUILT_IN } from './built-in.ts';
import type { Profile, ProfileData } from './profile.ts';
import { TimeLimit } from './time-limit.ts';
import { formatOf } from './transcripts/formats.ts';

/** The config's `submit_key` and `queue_key`, by kind. */
export type KeysByKind = NonNullable<Config['agents']>;

/** A user's own kinds come first, so that one can claim a program that a built-in profile also matches. */
export function profilesWith(own: ProfileData[], keys: KeysByKind): Profile[] {
  const mended = BUILT_IN.map((profile) => own.find(({ kind }) => kind === profile.kind) ?? profile);
  return [...own.filter(({ kind }) => !isBuiltIn(kind)), ...mended].map((data) => ({
    ...data,
    input: withKeys(data.input, keys[data.kind]),
    transcript: data.transcript && formatOf(data.transcript),
  }));
}

export function isBuiltIn(kind: string): boolean {
  return BUILT_IN.some((profile) => profile.kind === kind);
}

function withKeys(input: Profile['input'], keys: KeysByKind[string] | undefined): Profile['input'] {
  const submitKey = keys?.submit_key ?? input.submitKey;
  // An agent that queues with its submit key does so whichever key that is.
  const queueKey = keys?.queue_key ?? (input.queueKey === input.submitKey ? submitKey : input.queueKey);
  return { ...input, submitKey, queueKey };
}

/** A user's profile, with each pattern that the user wrote under a time limit. */
export function fromStored(stored: unknown): ProfileData & { limit: TimeLimit } {
  const limit = new TimeLimit();
  const tested = new Set(patternsIn(BUILT_IN).map(({ source, flags }) => `${flags}/${source}`));
  function revive(value: unknown, path: string[]): unknown {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value))
      return value.map((item) => revive(item, [...path, item?.key ?? item?.kind ?? []].flat()));
    const { regex, flags } = value as Record<string, unknown>;
    if (typeof regex !== 'string' || typeof flags !== 'string')
      return Object.fromEntries(
        Object.entries(value).map(([key, field]) => [key, revive(field, [...path, snakeCase(key)])]),
      );
    return tested.has(`${flags}/${regex}`)
      ? new RegExp(regex, flags)
      : limit.pattern(regex, flags, path.join('.'));
  }
  return { ...(revive(stored, []) as ProfileData), limit };
}

function patternsIn(value: unknown): RegExp[] {
  if (value instanceof RegExp) return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(patternsIn) : [];
}

function snakeCase(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}
