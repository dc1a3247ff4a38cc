import { constants, promises as fs } from 'node:fs';
import type { Config } from '../config/schema.ts';
import { usableFolder } from '../files/working-folder.ts';
import { announce, clientTerminals } from '../tmux/client.ts';
import type { Tmux } from '../tmux/tmux.ts';

const COMMAND_TIMEOUT_MS = 30_000;

/** Reaches an operator who is elsewhere, by every channel that is there. Returns the complaint of `on_alarm`, if any. */
export async function notify(
  config: Config,
  tmux: Tmux,
  notice: { detail: string },
): Promise<string | undefined> {
  const { notify: channels = ['bell', 'tmux', 'desktop'], on_alarm: command } = config;
  const { execa } = await import('execa');
  const run = execa({
    cwd: usableFolder(),
    reject: false,
    timeout: COMMAND_TIMEOUT_MS,
    killSignal: 'SIGKILL',
    stdout: 'ignore',
    stderr: 'ignore',
  });
  const [ran] = await Promise.allSettled([
    command ? run('/bin/sh', ['-c', command], { input: `${JSON.stringify(notice)}\n` }) : undefined,
    channels.includes('desktop') && run(...desktopCommand(notice.detail), { stdin: 'ignore' }),
    channels.includes('tmux') && announce(tmux, `readback: ${notice.detail}`),
    channels.includes('bell') && clientTerminals(tmux).then((terminals) => Promise.all(terminals.map(ring))),
  ]);
  return ran.status === 'fulfilled' && ran.value?.failed
    ? `on_alarm failed: ${ran.value.shortMessage}`
    : undefined;
}

/** The text is an argument, and never part of a script or of markup. */
function desktopCommand(text: string): [string, string[]] {
  if (process.platform !== 'darwin')
    return ['notify-send', ['--', 'readback', text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')]];
  const script = ['on run argv', 'display notification (item 1 of argv) with title "readback"', 'end run'];
  return ['osascript', [...script.flatMap((line) => ['-e', line]), '--', text]];
}

function ring(terminal: string): Promise<void> {
  // A detached courier has no terminal, and must not come to own this one.
  return fs.writeFile(terminal, '\x07', {
    flag: constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK,
  });
}
