import { BUILT_IN } from './built-in.ts';
import type { ProfileData } from './profile.ts';
import { TimeLimit } from './time-limit.ts';

/** Users' files once compiled, as plain JSON for the cache. */
export interface CompiledFiles {
  profiles: unknown[];
  /** The line or key at fault in each bad file, by kind. */
  faults: Record<string, string>;
}

export function toStored(profile: ProfileData): unknown {
  const json = JSON.stringify(profile, (_, value) =>
    value instanceof RegExp ? { regex: value.source, flags: value.flags } : value,
  );
  return JSON.parse(json);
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
