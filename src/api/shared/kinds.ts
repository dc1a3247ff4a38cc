import type { Profile } from '../../agents/profile.ts';
import type { Profiles } from '../../fleet/profiles.ts';
import { oneLine } from '../../system/ansi/plain.ts';
import { Refusal } from '../../system/errors.ts';

export function profileNamed(profiles: Profiles, kind: string): Profile {
  const profile = profiles.of(kind);
  if (profile) return profile;
  refuseBadFile(profiles, kind);
  throw new Refusal(
    'no-such-kind',
    `There is no kind "${oneLine(kind)}". The kinds are: ${profiles.kinds.join(', ')}.`,
  );
}

/** A bad file that mends a built-in kind leaves that one in use, which must not pass for the file. */
export function refuseBadFile(profiles: Profiles, kind: string): void {
  const problem = profiles.files().find((file) => file.kind === kind)?.problem;
  if (problem) throw new Refusal('bad-config', problem);
}
