import { createInterface } from 'node:readline';
import { execa } from 'execa';
import type { Config, HostConfig } from '../../system/config/schema.ts';
import { Failure, isSystemError, orElse } from '../../system/errors.ts';
import { usableFolder } from '../../system/files/folders.ts';
import { oneLine, shellQuote } from '../../system/text.ts';
import { objectIn, toLine, Unreachable } from '../protocol.ts';

/** The exit code of ssh's own failures. */
const SSH_FAILED = 255;
const CONNECT_MS = 3000;
const MAX_LINE_BYTES = 64 * 1024 * 1024;
/** The host's shell prints it before readback starts. What comes earlier is a banner. */
const OPENED = 'readback-link-open';
const CANCELLED = 'The operation was aborted';
/**
 * A ProxyJump hop is a second ssh, which is not given BatchMode. In a session of its own it has no terminal to
 * prompt on. OpenSSH before 8.4 knows only the first variable.
 */
const NO_PROMPTS = { detached: true, env: { SSH_ASKPASS: 'false', SSH_ASKPASS_REQUIRE: 'never' } };
/** execa's cleanup would end us at Ctrl-C, before a sender has printed its receipt or the deck has restored the terminal. */
const UNMANAGED = { buffer: false, reject: false, cleanup: false } as const;

interface LinkOptions {
  /** How long the host may stay silent, once the link is open. */
  silenceMs: number;
  signal: AbortSignal | undefined;
}

/**
 * Runs readback on a host, and yields each JSON object that it prints, with the way to reply. The link closes when
 * the caller leaves its loop. If it closes first, this throws.
 */
export async function* converse(
  config: Config,
  name: string,
  args: string[],
  { silenceMs, signal }: LinkOptions,
): AsyncGenerator<{ said: object; reply(object: object): void }, never, void> {
  const host = hostNamed(config, name);
  if (signal?.aborted) throw new Unreachable(name, CANCELLED);
  const child = execa('ssh', sshArguments(name, host, args), {
    ...UNMANAGED,
    ...NO_PROMPTS,
    cwd: usableFolder(),
  });
  const lines = createInterface({ input: child.stdout });
  const complaint = complaintIn(child.stderr);
  let hangUpReason: string | undefined;
  let timer: NodeJS.Timeout | undefined;
  let lineBytes = 0;

  function hangUp(why: string): void {
    hangUpReason ??= why;
    child.kill('SIGKILL');
    // A shared connection's master holds the pipes too, and would keep them open.
    lines.close();
  }
  function hangUpAfter(ms: number): void {
    clearTimeout(timer);
    if (Number.isFinite(ms)) timer = setTimeout(hangUp, ms, `no answer in ${ms / 1000}s`);
  }
  const onAbort = (): void => hangUp(CANCELLED);
  signal?.addEventListener('abort', onAbort);
  // execa settles only once the pipes close, so the exit is taken from the event, and only a failed start from it.
  const ended = new Promise<unknown>((resolve) => {
    child.on('exit', resolve);
    void child.then(({ code, originalMessage }) => {
      if (child.pid === undefined)
        hangUp(code === 'ENOENT' ? 'ssh is not installed here' : `${originalMessage}`);
      resolve(null);
    });
  });
  child.stdout.on('data', (chunk: Buffer) => {
    lineBytes = chunk.includes('\n') ? 0 : lineBytes + chunk.length;
    if (lineBytes > MAX_LINE_BYTES) hangUp('its answer has no end');
  });

  let isOpen = false;
  try {
    hangUpAfter(host.connect_timeout ?? CONNECT_MS);
    for await (const line of lines) {
      const said = isOpen && objectIn(line);
      const opens: boolean = !isOpen && line.endsWith(OPENED);
      isOpen ||= opens;
      if (said || opens) hangUpAfter(silenceMs);
      if (said) yield { said, reply: (object) => child.stdin.write(toLine(object)) };
    }
    await ended;
    throw new Unreachable(name, hangUpReason ?? complaint());
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', onAbort);
    child.kill('SIGKILL');
    // A hop that hangs would outlive its ssh. Once the link has opened, it may carry a shared connection.
    const { pid } = child;
    if (pid && !isOpen && hangUpReason && hangUpReason !== CANCELLED)
      orElse(false, isSystemError, () => process.kill(-pid, 'SIGKILL'));
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
  }
}

/** Runs readback on a host with this terminal, until it ends. */
export async function runOnTerminal(config: Config, name: string, args: string[]): Promise<void> {
  const host = hostNamed(config, name);
  const child = execa('ssh', sshArguments(name, host, args, { onTerminal: true }), {
    ...UNMANAGED,
    cwd: usableFolder(),
    stdio: ['inherit', 'inherit', 'pipe'],
  });
  const complaint = complaintIn(child.stderr);
  // A shared connection's master keeps the pipe open, and execa would wait for that.
  const code = await new Promise<number | null>((resolve) => {
    child.on('exit', resolve);
    void child.then(() => resolve(null));
  });
  child.stderr.destroy();
  if (code === 0) return;
  if (code === SSH_FAILED || code === null) throw new Unreachable(name, complaint());
  throw new Failure(
    'tmux-refused',
    `tmux on ${name} could not attach, or has ended. Check that it knows this terminal (TERM=${process.env.TERM}).`,
  );
}

function hostNamed({ hosts }: Config, name: string): HostConfig {
  const host = hosts?.[name];
  if (!host) throw new Unreachable(name, 'it is not in the config');
  return host;
}

/** Follows ssh's stderr. The function that it returns gives the last line, as the cause of a failure. */
function complaintIn(stderr: NodeJS.ReadableStream): () => string {
  let tail = '';
  stderr.on('data', (chunk) => {
    tail = `${tail}${chunk}`.slice(-1000);
  });
  return () => oneLine(tail.trim().split('\n').at(-1) ?? '') || 'the link closed';
}

function sshArguments(name: string, host: HostConfig, args: string[], { onTerminal = false } = {}): string[] {
  const { ssh = name, ssh_args = [], command = 'readback', socket, connect_timeout = CONNECT_MS } = host;
  const server = socket === undefined ? [] : [socket.includes('/') ? '-S' : '-L', socket];
  const words = [...[command].flat(), '--local', '--json', ...server, ...args].map(shellQuote);
  const options = (...settings: string[]): string[] => settings.flatMap((setting) => ['-o', setting]);
  // ssh keeps the first value of an option: what precedes the user's arguments is fixed, the rest are defaults.
  return [
    ...options('BatchMode=yes', 'RemoteCommand=none', 'ClearAllForwardings=yes'),
    ...ssh_args,
    ...options(`ConnectTimeout=${Math.ceil(connect_timeout / 1000)}`),
    ...options('ServerAliveInterval=5', 'ServerAliveCountMax=3'),
    onTerminal ? '-tt' : '-T',
    '--',
    ssh,
    `${onTerminal ? '' : `echo ${OPENED}; `}exec ${words.join(' ')}`,
  ];
}
