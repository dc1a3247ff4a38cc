import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';

/** The state folder under any environment: a read command has to work in the recipient's as well as ours. */
export function stateFolder(env: NodeJS.ProcessEnv = process.env): string {
  if (env.READBACK_HOME) return resolve(env.READBACK_HOME);
  return join(xdgFolder(env, 'XDG_STATE_HOME', '.local/state'), 'readback');
}

export function xdgFolder(env: NodeJS.ProcessEnv, variable: string, fallback: string): string {
  const folder = env[variable];
  return folder && isAbsolute(folder) ? folder : join(env.HOME || homedir(), fallback);
}
