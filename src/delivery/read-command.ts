import { accessSync, constants, existsSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isSystemError, orElse } from '../system/errors.ts';
import { stateFolder } from '../system/files/folders.ts';
import { writeAtomically } from '../system/files/text-file.ts';
import { memo } from '../system/memo.ts';
import { environmentOf } from '../system/processes/processes.ts';
import { shellQuote } from '../system/text.ts';
import type { Message } from './message.ts';

/** Every chunk of the bundle sits beside the CLI's entry. */
export const CLI_PATH: string = fileURLToPath(new URL('readback.js', import.meta.url));

/** Each receipt names it, and a report can have thousands. */
const launchers = memo<string | undefined>(1);

/** A command that reads the message as printed, from any shell of this user on this machine. */
export function readCommand(home: string, { id, options }: Pick<Message, 'id' | 'options'>): string {
  return `${commandFor(home, options.onPath ?? false)} read ${id}`;
}

export function commandFor(home: string, onPath: boolean): string {
  if (onPath) return 'readback';
  // A state folder on a noexec mount cannot run its own launcher.
  const launcher = (): string => shellQuote(launcherIn(home));
  return (
    launchers(home, () => (isExecutable(launcherIn(home)) ? launcher() : undefined)) ?? `sh ${launcher()}`
  );
}

/** Whether a bare `readback` reaches this ledger both from here and from the shell of the process `pid`. */
export function isOnPathFor(home: string, pid: number): boolean {
  const reaches = (env: NodeJS.ProcessEnv): boolean =>
    stateFolder(env) === home && findsThisReadback(env.PATH ?? '');
  // Where the system hides the other's environment, assume our PATH and no state folder of its own choosing.
  return reaches(process.env) && reaches(environmentOf(pid) ?? { PATH: process.env.PATH });
}

/** A script in the state folder that runs this readback on that folder, whatever the PATH and environment. */
export function installLauncher(home: string): void {
  const path = launcherIn(home);
  const script = `#!/bin/sh\nREADBACK_HOME=${shellQuote(home)} exec ${shellQuote(process.execPath)} ${shellQuote(CLI_PATH)} "$@"\n`;
  if (existsSync(path) && readFileSync(path, 'utf8') === script) return;
  writeAtomically(path, script, 0o700);
}

function launcherIn(home: string): string {
  return join(home, 'readback');
}

function findsThisReadback(path: string): boolean {
  const found = path.split(delimiter).find((folder) => isExecutable(join(folder, 'readback')));
  // npm and npx put these folders on the PATH for one command only.
  return (
    found !== undefined &&
    !found.includes('node_modules') &&
    realpathSync(join(found, 'readback')) === CLI_PATH
  );
}

function isExecutable(path: string): boolean {
  return orElse(false, isSystemError, () => {
    accessSync(path, constants.X_OK);
    return true;
  });
}
