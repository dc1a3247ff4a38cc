import type { Profile } from '../../agents/profile.ts';
import { KINDS, profileOf } from '../../agents/profiles.ts';
import { Refusal } from '../../errors.ts';
import { oneLine } from '../../screen/plain.ts';

export function profileNamed(kind: string): Profile {
  const profile = profileOf(kind);
  if (profile) return profile;
  throw new Refusal('no-such-kind', `There is no kind "${oneLine(kind)}". The kinds are: ${KINDS.join(', ')}.`);
}
