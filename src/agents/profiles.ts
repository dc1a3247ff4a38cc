import type { Config } from '../config/schema.ts';
import { BUILT_IN } from './built-in.ts';
import type { Profile, ProfileData } from './profile.ts';
import { formatOf } from './transcripts/formats.ts';

type Keys = NonNullable<Config['agents']>;

const builtIn = BUILT_IN.map(toProfile);
let own: Profile[] = [];
let keys: Keys = {};

/** The profiles in use. The list is replaced whenever a user's file or keys change. */
export let PROFILES: readonly Profile[] = builtIn;
export let KINDS: string[] = PROFILES.map(({ kind }) => kind);

export function profileOf(kind: string | null): Profile | undefined {
  return PROFILES.find((profile) => profile.kind === kind);
}

export function isBuiltIn(kind: string): boolean {
  return builtIn.some((profile) => profile.kind === kind);
}

export function setUserProfiles(profiles: ProfileData[]): void {
  own = profiles.map(toProfile);
  update();
}

/** The config's `submit_key` and `queue_key`, by kind. */
export function setKeys(byKind: Keys): void {
  if (JSON.stringify(byKind) === JSON.stringify(keys)) return;
  keys = byKind;
  update();
}

/** A user's own kinds come first, so that one can claim a program that a built-in profile also matches. */
function update(): void {
  const mended = builtIn.map((profile) => own.find(({ kind }) => kind === profile.kind) ?? profile);
  PROFILES = [...own.filter(({ kind }) => !isBuiltIn(kind)), ...mended].map(withKeys);
  KINDS = PROFILES.map(({ kind }) => kind);
}

function withKeys(profile: Profile): Profile {
  const { input } = profile;
  const submitKey = keys[profile.kind]?.submit_key ?? input.submitKey;
  // An agent that queues with its submit key does so whichever key that is.
  const queueKey =
    keys[profile.kind]?.queue_key ?? (input.queueKey === input.submitKey ? submitKey : input.queueKey);
  return { ...profile, input: { ...input, submitKey, queueKey } };
}

function toProfile(data: ProfileData): Profile {
  return { ...data, transcript: data.transcript && formatOf(data.transcript) };
}
