import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { isSystemError, orElse } from '../errors.ts';
import { shellQuote } from '../shell.ts';
import { type Ending, KILLED, type Run } from './run.ts';

// Node copies its whole memory map for each process that it starts, which costs more than the tmux call itself.
// So the calls that repeat are started by a shell, which stays for the next.

/** Longer than any watcher rests between two rounds. */
const IDLE_MS = 30_000;

// A screen can hold any character, so these cannot be guessed.
const NONCE = Math.random().toString(36).slice(2, 10);
const SEPARATOR = `[${NONCE}]`;
const END = `[${NONCE}.]`;

/** A `sh` that runs one tmux client at a time. */
class Shell {
  readonly #child: ChildProcess;
  readonly #gone: Promise<void>;
  #isUsable = true;
  #call: { resolve(ending: Ending): void; onOutput(): void } | undefined;
  #chunks: string[] = [];
  #tail = '';
  #idleTimer: NodeJS.Timeout | undefined;

  constructor() {
    // In a process group of its own, so that one signal ends both it and a client that hangs.
    this.#child = spawn('/bin/sh', { stdio: ['pipe', 'pipe', 'ignore'], detached: true });
    // On macOS, a script that exports SHELLOPTS would have it exit at the first error.
    this.#child.stdin?.on('error', () => {}).write('set +e\n');
    this.#child.stdout?.setEncoding('utf8').on('data', (chunk: string) => this.#read(chunk));
    this.#gone = new Promise((resolve) => {
      const end = (code: number, stderr: string): void => {
        this.#isUsable = false;
        this.#child.stdout?.destroy();
        this.#finish({ code, stdout: '', stderr });
        resolve();
      };
      this.#child.on('error', ({ message }) => end(1, message)).on('exit', () => end(KILLED, ''));
    });
  }

  get isUsable(): boolean {
    return this.#isUsable;
  }

  get isIdle(): boolean {
    return this.#call === undefined;
  }

  run(args: string[], onOutput: () => void): Run {
    clearTimeout(this.#idleTimer);
    this.#holdProcess('ref');
    const ended = new Promise<Ending>((resolve) => {
      this.#call = { resolve, onOutput };
    });
    const client = `exec tmux ${args.map(shellQuote).join(' ')} </dev/null 2>&1 >&3 3>&-`;
    const report = `printf %s "${SEPARATOR}$?${SEPARATOR}$errors${END}"`;
    this.#child.stdin?.write(`{ errors=$(${client}); ${report}; } 3>&1\n`);
    return { ended, kill: () => this.#kill() };
  }

  /** The shell ends with its input, and so also with this process, however that ends. */
  close(): Promise<void> {
    this.#isUsable = false;
    clearTimeout(this.#idleTimer);
    this.#holdProcess('ref');
    this.#child.stdin?.end();
    return this.#gone;
  }

  #read(chunk: string): void {
    this.#call?.onOutput();
    this.#chunks.push(chunk);
    this.#tail = (this.#tail + chunk.slice(-END.length)).slice(-END.length);
    if (this.#tail !== END) return;
    const output = this.#chunks.splice(0).join('');
    const [stdout = '', code, stderr = ''] = output.slice(0, -END.length).split(SEPARATOR);
    this.#tail = '';
    this.#finish({ code: Number(code), stdout, stderr });
    if (!this.#isUsable) return;
    this.#holdProcess('unref');
    this.#idleTimer = setTimeout(() => this.close(), IDLE_MS).unref();
  }

  #finish(ending: Ending): void {
    this.#call?.resolve(ending);
    this.#call = undefined;
  }

  #kill(): void {
    const { pid } = this.#child;
    if (pid && !this.isIdle) orElse(false, isSystemError, () => process.kill(-pid, 'SIGKILL'));
    this.#isUsable = false;
  }

  /** An idle shell must not keep a program that uses the library from ending. */
  #holdProcess(how: 'ref' | 'unref'): void {
    this.#child[how]();
    (this.#child.stdout as Socket | undefined)?.[how]();
  }
}

/** As many shells as there have been calls at one time. */
export class Shells {
  #shells: Shell[] = [];

  run(args: string[], onOutput: () => void): Run {
    this.#shells = this.#shells.filter(({ isUsable }) => isUsable);
    let shell = this.#shells.find(({ isIdle }) => isIdle);
    if (!shell) {
      shell = new Shell();
      this.#shells.push(shell);
    }
    return shell.run(args, onOutput);
  }

  async close(): Promise<void> {
    await Promise.all(this.#shells.splice(0).map((shell) => shell.close()));
  }
}
