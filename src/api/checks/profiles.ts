import { userProfileFiles } from '../../fleet/user-profiles.ts';
import { broken, type Check, ok } from './check.ts';

/** One check for each of the user's profile files. */
export function checkProfiles(): Check[] {
  return userProfileFiles().map(({ path, problem }) => ({
    check: 'profile',
    ...(problem ? broken(problem) : ok(path)),
  }));
}
