import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { Failure, isSystemError, orElse } from '../errors.ts';

/** The state folder under any environment: a read command has to work in the recipient's as well as ours. */
export function stateFolder(env: NodeJS.ProcessEnv = process.env): string {
  if (env.READBACK_HOME) return absolutePath(env.READBACK_HOME, 'READBACK_HOME');
  return join(xdgFolder(env, 'XDG_STATE_HOME', '.local/state'), 'readback');
}

export function xdgFolder(env: NodeJS.ProcessEnv, variable: string, fallback: string): string {
  const folder = env[variable];
  return folder && isAbsolute(folder) ? folder : join(env.HOME || homedir(), fallback);
}

// The folder that readback started in may be deleted at any time, as a finished worktree is.

/** Where to run a program: the working folder while that exists. */
export function usableFolder(): string {
  const folder = orElse('', isSystemError, () => process.cwd());
  return existsSync(folder) ? folder : lastingFolder();
}

/** A folder that outlasts any piece of work. */
export function lastingFolder(): string {
  const home = orElse('', isSystemError, homedir);
  return isAbsolute(home) && existsSync(home) ? home : '/';
}

/** `what` names the path's source, such as a variable, for the error. */
export function absolutePath(path: string, what: string): string {
  const absolute = orElse(undefined, isSystemError, () => resolve(path));
  if (absolute) return absolute;
  throw new Failure(
    'no-folder',
    `${what} is the relative path ${path}, and the working folder has been deleted. Give a full path, or change folder.`,
  );
}
