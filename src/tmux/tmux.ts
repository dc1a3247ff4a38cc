import { spawn } from 'node:child_process';
import { Failure } from '../errors.ts';
import { resolveSocket, type SocketChoice } from './socket.ts';

const TIMEOUT_MS = 5000;
/** A timeout that fires this late means that this process was stopped, not that tmux hung. */
const LATE_TIMER_MS = 500;
/** tmux refuses a command line of about 16 KB. */
const COMMAND_LINE_LENGTH = 12_000;
const NO_SERVER =
  /^(no server running|server exited|lost server|error connecting .*\((No such file|Connection refused))/m;

export interface Reply {
  stdout: string;
  /** tmux's error message. Empty when every command succeeded. */
  errorText: string;
}

/** The one gateway to a tmux server. */
export class Tmux {
  readonly socket: string;

  constructor(choice: SocketChoice = {}) {
    this.socket = resolveSocket(choice);
  }

  /** Runs a command line, and throws if any part of it fails. */
  async run(args: string[], input?: string): Promise<string> {
    const { stdout, errorText } = await this.call(args, input);
    if (errorText) throw refused(errorText);
    return stdout;
  }

  /**
   * Runs commands in one process. A few go on the command line, which costs the server fewer turns of its loop,
   * and stop at an error. Many go as a script, which has no length limit and goes on after one.
   */
  batch(commands: string[][], { asScript = false }: { asScript?: boolean } = {}): Promise<Reply> {
    const args = commands.flatMap((words, index) => (index === 0 ? words : [';', ...words]));
    if (!asScript && args.join(' ').length < COMMAND_LINE_LENGTH) return this.call(args);
    const lines = commands.map((words) => words.map(quoted).join(' '));
    return this.call(['source-file', '-'], `${lines.join('\n')}\n`);
  }

  // Not execa: every send would pay to load it, and it waits for the pipes of a killed client, which a stopped
  // server keeps open.
  call(args: string[], input?: string): Promise<Reply> {
    return new Promise((resolve, reject) => {
      // Without -u, a C locale turns every non-ASCII character into an underscore.
      const child = spawn('tmux', ['-u', '-S', this.socket, ...args], {
        stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
      });
      const stdout: Buffer[] = [];
      const stderr: Buffer[] = [];
      const fail = (failure: Failure): void => {
        clearTimeout(timer);
        for (const pipe of child.stdio ?? []) pipe?.destroy();
        reject(failure);
      };
      let lastOutputAt = Date.now();
      const timer = setTimeout(() => {
        // This process was stopped, by Ctrl-Z say, and the answer may be waiting to be read.
        if (Date.now() - lastOutputAt > TIMEOUT_MS + LATE_TIMER_MS) return keepWaiting();
        child.kill('SIGKILL');
        fail(hung(this.socket));
      }, TIMEOUT_MS);
      const keepWaiting = (): void => {
        lastOutputAt = Date.now();
        timer.refresh();
      };

      child.on('error', (error: NodeJS.ErrnoException) =>
        fail(error.code === 'ENOENT' ? missing() : refused(error.message)),
      );
      child.stdout?.on('data', (chunk: Buffer) => {
        stdout.push(chunk);
        // A server that is still answering is not hung, however many panes it has.
        keepWaiting();
      });
      child.stderr?.on('data', (chunk: Buffer) => stderr.push(chunk));
      // A client that fails early stops reading; its exit code reports the failure.
      child.stdin?.on('error', () => {}).end(input);
      child.on('close', (code, signal) => {
        clearTimeout(timer);
        // Not a refusal: its commands may have run.
        if (signal) return reject(new Failure('tmux-killed', `tmux was ended by ${signal}. Try again.`));
        const errorText = code === 0 ? '' : Buffer.concat(stderr).toString().trim() || `exit code ${code}`;
        if (NO_SERVER.test(errorText)) reject(noServer(this.socket));
        else resolve({ stdout: Buffer.concat(stdout).toString(), errorText });
      });
    });
  }
}

/** For readback's own words only: a user's text is never part of a command. */
export function quoted(word: string): string {
  return word === '\n' ? '"\\n"' : `'${word.replaceAll("'", `'"'"'`)}'`;
}

export function refused(errorText: string): Failure {
  return new Failure('tmux-refused', `tmux refused: ${errorText}. Check that \`tmux ls\` works from here.`);
}

function missing(): Failure {
  return new Failure(
    'no-tmux',
    'tmux is not installed, or not on the PATH. Install tmux 3.2 or later: `sudo apt install tmux`, or `brew install tmux`.',
  );
}

function noServer(socket: string): Failure {
  return new Failure(
    'no-server',
    `No tmux server is running at ${socket}. Start an agent in tmux, name another server with -L or -S, or try \`readback demo\`.`,
  );
}

function hung(socket: string): Failure {
  return new Failure(
    'tmux-hung',
    `tmux did not answer within ${TIMEOUT_MS / 1000} s. Check whether the server at ${socket} is stopped or overloaded.`,
  );
}
