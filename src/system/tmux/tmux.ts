import { spawn } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Failure, isSystemError, orElse } from '../errors.ts';

const TIMEOUT_MS = 5000;
/** A timeout that fires this late means that this process was stopped, not that tmux hung. */
const LATE_TIMER_MS = 500;
/** tmux refuses a command line of about 16 KB. */
const COMMAND_LINE_LENGTH = 12_000;
const NO_SERVER =
  /^(no server running|server exited|lost server|error connecting .*\((No such file|Connection refused))/m;

/** tmux's `-S` and `-L`. With neither, the environment decides. */
export interface SocketChoice {
  socketPath?: string | undefined;
  socketName?: string | undefined;
}

export interface TmuxOutput {
  stdout: string;
  /** tmux's error message. Empty when every command succeeded. */
  errorText: string;
}

/** The one gateway to a tmux server. No shell sees a command's words or its input. */
export class Tmux {
  readonly socket: string;

  constructor(choice: SocketChoice = {}) {
    this.socket = resolveSocket(choice);
  }

  /** Runs a command line, and throws if any part of it fails. */
  async run(args: string[], input?: string): Promise<string> {
    const { stdout, errorText } = await runClient(this.socket, args, input);
    if (errorText) throw refused(errorText);
    return stdout;
  }

  /**
   * Runs commands of readback's own words in one process. A few go on the command line, which costs the server
   * fewer turns of its loop, and stop at an error. Many go as a script, which has no length limit and goes on
   * after one.
   */
  batch(commands: string[][], { asScript = false }: { asScript?: boolean } = {}): Promise<TmuxOutput> {
    const args = commands.flatMap((words, index) => (index === 0 ? words : [';', ...words]));
    if (!asScript && args.join(' ').length < COMMAND_LINE_LENGTH) return runClient(this.socket, args);
    const script = commands.map((words) => `${words.map(quoted).join(' ')}\n`).join('');
    return runClient(this.socket, ['source-file', '-'], script);
  }
}

// Not execa: every send would pay to load it, and it waits for the pipes of a killed client, which a stopped
// server keeps open.
function runClient(socket: string, args: string[], input?: string): Promise<TmuxOutput> {
  // Without -u, a C locale turns every non-ASCII character into an underscore.
  const client = spawn('tmux', ['-u', '-S', socket, ...args], {
    stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
  });
  // A client that fails early stops reading; its exit code reports the failure.
  client.stdin?.on('error', () => {}).end(input);
  let [stdout, stderr, heardAt] = ['', '', Date.now()];
  let timer: NodeJS.Timeout;
  // A server that is still answering is not hung, however many panes it has.
  const keepWaiting = (): void => {
    heardAt = Date.now();
    timer.refresh();
  };
  client.stdout?.setEncoding('utf8').on('data', (chunk: string) => {
    stdout += chunk;
    keepWaiting();
  });
  client.stderr?.setEncoding('utf8').on('data', (chunk: string) => {
    stderr += chunk;
  });
  return new Promise<TmuxOutput>((resolve, reject) => {
    timer = setTimeout(() => {
      // This process was stopped, by Ctrl-Z say, and the answer may be waiting to be read.
      if (Date.now() - heardAt > TIMEOUT_MS + LATE_TIMER_MS) return keepWaiting();
      client.kill('SIGKILL');
      for (const pipe of client.stdio) pipe?.destroy();
      reject(hung(socket));
    }, TIMEOUT_MS);
    client.on('error', ({ code, message }: NodeJS.ErrnoException) =>
      code === 'ENOENT' ? reject(missing()) : resolve({ stdout: '', errorText: message }),
    );
    client.on('close', (code) => {
      const errorText = code === 0 ? '' : stderr.trim() || `exit code ${code}`;
      // Not a refusal: its commands may have run. A wrapper script reports a signal as 128 or more.
      if (code === null || code >= 128)
        reject(new Failure('tmux-killed', 'tmux was ended by a signal. Try again.'));
      else if (NO_SERVER.test(errorText)) reject(noServer(socket));
      else resolve({ stdout, errorText });
    });
  }).finally(() => clearTimeout(timer));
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

/** The socket that tmux itself would use. The ledger files agents under it, so it has one spelling. */
function resolveSocket(choice: SocketChoice): string {
  const { env } = process;
  const inherited = choice.socketName ? undefined : env.TMUX?.split(',')[0];
  const parent = env.TMUX_TMPDIR && existsSync(env.TMUX_TMPDIR) ? env.TMUX_TMPDIR : '/tmp';
  const folder = join(parent, `tmux-${process.getuid?.() ?? 0}`);
  return canonical(resolve(choice.socketPath || inherited || join(folder, choice.socketName ?? 'default')));
}

function canonical(path: string): string {
  const real = orElse(undefined, isSystemError, () => realpathSync(path));
  return real ?? join(canonical(dirname(path)), basename(path));
}
