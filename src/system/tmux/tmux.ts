import { Failure } from '../errors.ts';
import { type Ending, KILLED, NOT_FOUND, type Run, runDirectly } from './run.ts';
import { Shells } from './shells.ts';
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
  readonly #shells = new Shells();

  constructor(choice: SocketChoice = {}) {
    this.socket = resolveSocket(choice);
  }

  /** Runs a command line, and throws if any part of it fails. No shell sees its words or its input. */
  async run(args: string[], input?: string): Promise<string> {
    const { stdout, errorText } = await this.#call(args, (line, onOutput) =>
      runDirectly(line, input, onOutput),
    );
    if (errorText) throw refused(errorText);
    return stdout;
  }

  /**
   * Runs commands of readback's own words in one process. A few go on the command line, which costs the server
   * fewer turns of its loop, and stop at an error. Many go as a script, which has no length limit and goes on
   * after one.
   */
  batch(commands: string[][], { asScript = false }: { asScript?: boolean } = {}): Promise<Reply> {
    const args = commands.flatMap((words, index) => (index === 0 ? words : [';', ...words]));
    if (!asScript && args.join(' ').length < COMMAND_LINE_LENGTH)
      return this.#call(args, (line, onOutput) => this.#shells.run(line, onOutput));
    const script = commands.map((words) => `${words.map(quoted).join(' ')}\n`).join('');
    return this.#call(['source-file', '-'], (line, onOutput) => runDirectly(line, script, onOutput));
  }

  /** Ends the shells that were kept for later calls. */
  close(): Promise<void> {
    return this.#shells.close();
  }

  #call(args: string[], start: (line: string[], onOutput: () => void) => Run): Promise<Reply> {
    let lastOutputAt = Date.now();
    let timer: NodeJS.Timeout | undefined;
    // A server that is still answering is not hung, however many panes it has.
    const keepWaiting = (): void => {
      lastOutputAt = Date.now();
      timer?.refresh();
    };
    return new Promise<Ending>((resolve, reject) => {
      // Without -u, a C locale turns every non-ASCII character into an underscore.
      const run = start(['-u', '-S', this.socket, ...args], keepWaiting);
      run.ended.then(resolve);
      timer = setTimeout(() => {
        // This process was stopped, by Ctrl-Z say, and the answer may be waiting to be read.
        if (Date.now() - lastOutputAt > TIMEOUT_MS + LATE_TIMER_MS) return keepWaiting();
        run.kill();
        reject(hung(this.socket));
      }, TIMEOUT_MS);
    })
      .finally(() => clearTimeout(timer))
      .then((ending) => replyFrom(ending, this.socket));
  }
}

function replyFrom({ code, stdout, stderr }: Ending, socket: string): Reply {
  if (code === NOT_FOUND) throw missing();
  // Not a refusal: its commands may have run.
  if (code >= KILLED) throw new Failure('tmux-killed', 'tmux was ended by a signal. Try again.');
  const errorText = code === 0 ? '' : stderr.trim() || `exit code ${code}`;
  if (NO_SERVER.test(errorText)) throw noServer(socket);
  return { stdout, errorText };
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
