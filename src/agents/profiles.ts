import { BUILT_IN } from './built-in.ts';
import type { Profile, ProfileData } from './profile.ts';
import { formatOf } from './transcripts/formats.ts';

export const PROFILES: readonly Profile[] = BUILT_IN.map(toProfile);

export const KINDS: string[] = PROFILES.map(({ kind }) => kind);

export function profileOf(kind: string | null): Profile | undefined {
  return PROFILES.find((profile) => profile.kind === kind);
}

function toProfile(data: ProfileData): Profile {
  return { ...data, transcript: data.transcript && formatOf(data.transcript) };
}
