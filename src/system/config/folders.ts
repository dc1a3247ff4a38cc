import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { absolutePath } from '../files/working-folder.ts';

/** The state folder under any environment: a read command has to work in the recipient's as well as ours. */
export function stateFolder(env: NodeJS.ProcessEnv = process.env): string {
  if (env.READBACK_HOME) return absolutePath(env.READBACK_HOME, 'READBACK_HOME');
  return join(xdgFolder(env, 'XDG_STATE_HOME', '.local/state'), 'readback');
}

export function xdgFolder(env: NodeJS.ProcessEnv, variable: string, fallback: string): string {
  const folder = env[variable];
  return folder && isAbsolute(folder) ? folder : join(env.HOME || homedir(), fallback);
}
