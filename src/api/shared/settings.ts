import { Profiles } from '../../fleet/profiles.ts';
import { loadConfig } from '../../system/config/load.ts';
import type { Config } from '../../system/config/schema.ts';

export interface Settings {
  config: Config;
  profiles: Profiles;
}

/** Loads the user's profiles, and the config that may name them. */
export async function loadSettings(profiles: Profiles = new Profiles()): Promise<Settings> {
  await profiles.load();
  // A mistake in a profile must not also spoil the config that names its kind.
  const kinds = new Set([...profiles.kinds, ...profiles.files().flatMap(({ kind }) => kind ?? [])]);
  const config = await loadConfig([...kinds]);
  if (config.agents) profiles.useKeys(config.agents);
  return { config, profiles };
}
