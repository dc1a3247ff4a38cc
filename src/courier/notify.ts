import { constants, promises as fs } from 'node:fs';
import { COURIER_VARIABLE } from '../fleet/caller.ts';
import type { Config } from '../system/config/schema.ts';
import { messageOf, warnOfBug } from '../system/errors.ts';
import { usableFolder } from '../system/files/folders.ts';
import { announce, clientTerminals } from '../system/tmux/client.ts';
import type { Tmux } from '../system/tmux/tmux.ts';

const COMMAND_TIMEOUT_MS = 30_000;
const COMPLAINTS: Record<Notified['channel'], (cause: string) => string> = {
  on_alarm: (cause) => `on_alarm failed: ${cause}. Try its command in a shell, and give it full paths.`,
  desktop: (cause) =>
    `The desktop notice failed: ${cause}. With no desktop here, leave "desktop" out of \`notify\` in the config.`,
};

/** `on_alarm` gets all of it as JSON, and the other channels show `detail`. */
export type Notice = { detail: string } & Record<string, unknown>;

/** How a channel that runs a program fared. `complaint` is null if it succeeded. */
export interface Notified {
  channel: 'on_alarm' | 'desktop';
  complaint: string | null;
}

/** Reaches an operator who is elsewhere, by every channel that is there. */
export async function notify(config: Config, tmux: Tmux, notice: Notice): Promise<Notified[]> {
  const { notify: channels = ['bell', 'tmux', 'desktop'], on_alarm: command } = config;
  const [hook, desktop] = await Promise.all([
    command ? run('on_alarm', ['/bin/sh', ['-c', command]], `${JSON.stringify(notice)}\n`) : undefined,
    channels.includes('desktop') ? run('desktop', desktopCommand(notice.detail), '') : undefined,
    Promise.all([
      channels.includes('tmux') && announce(tmux, `readback: ${notice.detail}`).catch(warnOfBug),
      channels.includes('bell') &&
        clientTerminals(tmux).then((terminals) => Promise.allSettled(terminals.map(ring)), warnOfBug),
    ]),
  ]);
  return [hook, desktop].flatMap((each) => each ?? []);
}

/** Undefined where the program is not installed, as `notify-send` is not on a server. */
async function run(
  channel: Notified['channel'],
  [file, args]: [string, string[]],
  input: string,
): Promise<Notified | undefined> {
  const failure = (cause: string): Notified => ({ channel, complaint: COMPLAINTS[channel](cause) });
  try {
    const { execa } = await import('execa');
    const { failed, code, exitCode, signal, timedOut, originalMessage } = await execa(file, args, {
      cwd: usableFolder(),
      env: { [COURIER_VARIABLE]: String(process.pid) },
      input,
      reject: false,
      timeout: COMMAND_TIMEOUT_MS,
      killSignal: 'SIGKILL',
      stdout: 'ignore',
      stderr: 'ignore',
    });
    if (!failed) return { channel, complaint: null };
    if (code === 'ENOENT' && channel === 'desktop') return undefined;
    if (timedOut) return failure(`no end in ${COMMAND_TIMEOUT_MS / 1000} s`);
    return failure(exitCode === undefined ? String(signal ?? originalMessage) : `exit code ${exitCode}`);
  } catch (error) {
    return failure(messageOf(error));
  }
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
