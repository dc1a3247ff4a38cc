import { spawn } from 'node:child_process';

/** How a tmux client ended. `code` is as a shell gives it. */
export interface Ending {
  code: number;
  stdout: string;
  stderr: string;
}

export const NOT_FOUND = 127;
/** This code, and any above it, means that a signal ended the client. */
export const KILLED = 128;

/** One tmux client. */
export interface Run {
  ended: Promise<Ending>;
  kill(): void;
}

// Not execa: every send would pay to load it, and it waits for the pipes of a killed client, which a stopped
// server keeps open.
export function runDirectly(args: string[], input: string | undefined, onOutput: () => void): Run {
  const child = spawn('tmux', args, { stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'] });
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout?.on('data', (chunk: Buffer) => {
    stdout.push(chunk);
    onOutput();
  });
  child.stderr?.on('data', (chunk: Buffer) => stderr.push(chunk));
  // A client that fails early stops reading; its exit code reports the failure.
  child.stdin?.on('error', () => {}).end(input);
  const ended = new Promise<Ending>((resolve) => {
    child.on('error', ({ code, message }: NodeJS.ErrnoException) =>
      resolve({ code: code === 'ENOENT' ? NOT_FOUND : 1, stdout: '', stderr: message }),
    );
    child.on('close', (code) =>
      resolve({
        code: code ?? KILLED,
        stdout: Buffer.concat(stdout).toString(),
        stderr: Buffer.concat(stderr).toString(),
      }),
    );
  });
  function kill(): void {
    child.kill('SIGKILL');
    for (const pipe of child.stdio ?? []) pipe?.destroy();
  }
  return { ended, kill };
}
