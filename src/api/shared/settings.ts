import { KINDS, setKeys } from '../../agents/profiles.ts';
import { loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { loadUserProfiles, userProfileFiles } from '../../fleet/user-profiles.ts';

/** Loads the user's profiles, and the config that may name them. */
export async function loadSettings(): Promise<Config> {
  await loadUserProfiles();
  // A mistake in a profile must not also spoil the config that names its kind.
  const kinds = new Set([...KINDS, ...userProfileFiles().flatMap(({ kind }) => kind ?? [])]);
  const config = await loadConfig([...kinds]);
  setKeys(config.agents ?? {});
  return config;
}
