import type { Profile } from '../../agents/profile.ts';
import { KINDS, profileOf } from '../../agents/profiles.ts';
import { Refusal } from '../../errors.ts';
import { userProfileFiles } from '../../fleet/user-profiles.ts';
import { oneLine } from '../../screen/plain.ts';

export function profileNamed(kind: string): Profile {
  const profile = profileOf(kind);
  if (profile) return profile;
  refuseBadFile(kind);
  throw new Refusal(
    'no-such-kind',
    `There is no kind "${oneLine(kind)}". The kinds are: ${KINDS.join(', ')}.`,
  );
}

/** A bad file that mends a built-in kind leaves that one in use, which must not pass for the file. */
export function refuseBadFile(kind: string): void {
  const problem = userProfileFiles().find((file) => file.kind === kind)?.problem;
  if (problem) throw new Refusal('bad-config', problem);
}
