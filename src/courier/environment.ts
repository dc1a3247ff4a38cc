import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { configPath, namedConfigText } from '../system/config/load.ts';
import { profilesFolder } from '../system/config/profile-files.ts';
import { isFailure, isSystemError, orElse } from '../system/errors.ts';
import { writeAtomically } from '../system/files/write.ts';
import { digestOf } from '../system/text.ts';

const RELATIVE_PATH = /(^|[\s="])\.\.?\//;

/** The sender's environment, for a courier that runs in another folder and may outlive the sender's. */
export function courierEnvironment(home: string, socket: string): NodeJS.ProcessEnv {
  const { PATH, NODE_OPTIONS, READBACK_CONFIG, OLDPWD: _, ...others } = process.env;
  const folders = PATH?.split(delimiter).flatMap((folder) =>
    orElse<string | []>([], isSystemError, () => resolve(folder)),
  );
  return {
    ...others,
    PATH: folders?.join(delimiter),
    // With `--require ./hook.js`, Node would not start.
    NODE_OPTIONS: RELATIVE_PATH.test(NODE_OPTIONS ?? '') ? undefined : NODE_OPTIONS,
    READBACK_CONFIG:
      READBACK_CONFIG && orElse(undefined, [isFailure, isSystemError], () => lastingConfig(home, socket)),
    READBACK_PROFILES: orElse(undefined, isFailure, profilesFolder),
    READBACK_HOME: home,
  };
}

/** A named config may be in the sender's folder, so the courier gets a copy in the state folder. */
function lastingConfig(home: string, socket: string): string {
  const text = namedConfigText() ?? readFileSync(configPath(), 'utf8');
  const copy = join(home, `courier-${digestOf(socket).slice(0, 8)}.toml`);
  if (!existsSync(copy) || readFileSync(copy, 'utf8') !== text) writeAtomically(copy, text, 0o600);
  return copy;
}
