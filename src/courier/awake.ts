import type { Writable } from 'node:stream';
import { warnOfBug } from '../system/errors.ts';
import { lastingFolder } from '../system/files/folders.ts';

/** Each holds off sleep while `cat` runs. GNOME and KDE suspend an idle machine themselves, and heed only `sleep`. */
const INHIBITOR: [string, ...string[]] =
  process.platform === 'darwin'
    ? ['caffeinate', '-i', 'cat']
    : ['systemd-inhibit', '--what=idle:sleep', '--who=readback', '--why=A plan is running', 'cat'];

/** Holds off idle sleep. `cat` reads a pipe from this process, so the hold ends with it, even at SIGKILL. */
export class KeepAwake {
  readonly #log: (line: string) => void;
  #pipe: Promise<Writable | undefined> | undefined;

  constructor(log: (line: string) => void) {
    this.#log = log;
  }

  /** Call it in every round. Where the system refuses, it is asked again only once the need has ended and come back. */
  set(isNeeded: boolean): void {
    if (isNeeded) this.#pipe ??= this.#hold().catch(warnOfBug);
    else {
      this.#pipe?.then((pipe) => pipe?.end());
      this.#pipe = undefined;
    }
  }

  async #hold(): Promise<Writable> {
    const { execa } = await import('execa');
    const [file, ...args] = INHIBITOR;
    // execa's cleanup adds signal handlers, which would end the deck before it has restored the terminal.
    const holder = execa(file, args, { cwd: lastingFolder(), reject: false, cleanup: false });
    holder.then(({ failed, stderr, code }) => {
      if (failed) this.#log(`${file} cannot hold off sleep: ${stderr || code || 'it was ended'}`);
    });
    return holder.stdin;
  }
}
