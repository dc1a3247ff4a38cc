import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { isSystemError, orElse } from '../errors.ts';
import { exists } from '../processes/processes.ts';
import { stripControls } from '../text.ts';
import { systemClock } from '../time.ts';
import { NAME_OPTION, type Pane, STARTED_OPTION } from './panes.ts';
import type { Tmux } from './tmux.ts';

const LAST_ROWS = 12;
const STATUS_TRIES = 20;
/** Holds a new pane until it keeps its exit status. It ends by itself if readback dies meanwhile. */
const HOLDER = ['sleep', '60'];
/**
 * The shell is a login shell and interactive, as in a new window, so its files give the keys, aliases and PATH. Some
 * set PATH afresh, so the caller's is added after them. This much is the same in sh, bash, zsh and fish.
 */
const IN_LOGIN_SHELL = `cd "$1" && READBACK_PATH=$PATH exec "$SHELL" -l -i -c 'export PATH="$PATH:$READBACK_PATH"; '"$2"`;

/** Opens a session, and a server if `isFirst`. Returns the id of its pane, which waits for `runIn`. */
export async function openSession(tmux: Tmux, name: string, isFirst: boolean): Promise<string> {
  // With -S, tmux does not make the folder, and a reboot empties /tmp.
  if (isFirst) mkdirSync(dirname(tmux.socket), { recursive: true, mode: 0o700 });
  const session = ['new-session', '-dPF', '#{pane_id}', '-x', '160', '-y', '48', '-s', asFormat(name)];
  // Otherwise a person who closes the last pane ends the server, which could not be told from its crash.
  const stay = isFirst ? [';', 'set-option', '-s', 'exit-empty', 'off'] : [];
  return (await tmux.run([...session, ...HOLDER, ...stay])).trim();
}

/** Replaces what runs in a pane. */
export async function runIn(
  tmux: Tmux,
  id: string,
  { name, startedAt, cwd, command }: { name: string; startedAt: number; cwd: string; command: string },
): Promise<void> {
  const option = (key: string, value: string): string[] => ['set-option', '-p', '-t', id, key, value, ';'];
  await tmux.run([
    ...option('remain-on-exit', 'on'),
    ...option(NAME_OPTION, asWord(name)),
    ...option(STARTED_OPTION, String(startedAt)),
    ...['respawn-pane', '-k', '-t', id, '-c', asFormat(cwd)],
    ...['/bin/sh', '-c', IN_LOGIN_SHELL, 'sh', asWord(cwd), asWord(command), ';'],
    ...['clear-history', '-t', id],
  ]);
}

/** tmux calls a pane dead before it has the exit status. Built with utempter, it can also miss the signal for that. */
export async function awaitExitStatus({ server, pid }: Pane): Promise<void> {
  for (let tries = 0; tries < STATUS_TRIES && exists(pid); tries++) {
    orElse(false, isSystemError, () => process.kill(Number.parseInt(server, 10), 'SIGCHLD'));
    await systemClock.sleep(50);
  }
}

export async function closePane(tmux: Tmux, id: string): Promise<void> {
  await tmux.run(['kill-pane', '-t', id]);
}

/** The last rows with any text. tmux's own notice in a dead pane pushes the top row into the history. */
export async function lastRows(tmux: Tmux, id: string): Promise<string[]> {
  const text = await tmux.run(['capture-pane', '-p', '-J', '-S', `-${LAST_ROWS}`, '-t', id]);
  const rows = stripControls(text).split('\n');
  return rows.flatMap((row) => (/^(\s*$|Pane is dead)/.test(row) ? [] : row.trimEnd())).slice(-LAST_ROWS);
}

/** A `;` at the end of a word ends tmux's command. */
function asWord(text: string): string {
  return text.replace(/;$/, '\\;');
}

/** In a format, `#(...)` runs a command. */
function asFormat(text: string): string {
  return asWord(text.replaceAll('#', '##'));
}
