import type { Profiles } from '../../fleet/profiles.ts';
import { broken, type Check, ok } from './check.ts';

/** One check for each of the user's profile files. */
export function checkProfiles(profiles: Profiles): Check[] {
  return profiles.files().map(({ path, problem }) => ({
    check: 'profile',
    ...(problem ? broken(problem) : ok(path)),
  }));
}
