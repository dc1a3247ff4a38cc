import { createInterface } from 'node:readline';
import { oneLine } from '../system/ansi/plain.ts';
import type { Config, HostConfig } from '../system/config/schema.ts';
import { Failure, isBadJson, isSystemError, messageOf, orElse } from '../system/errors.ts';
import { usableFolder } from '../system/files/working-folder.ts';
import { shellQuote } from '../system/shell.ts';

/** The exit code of ssh's own failures. */
export const SSH_FAILED = 255;
const CONNECT_MS = 3000;
const ANSWER_MS = 10_000;
const MAX_LINE_BYTES = 64 * 1024 * 1024;
/** The host's shell prints it before readback starts. What comes earlier is a banner. */
const OPENED = 'readback-link-open';
const CANCELLED = 'The operation was aborted';
/**
 * A ProxyJump hop is a second ssh, which is not given BatchMode. In a session of its own it has no terminal to
 * prompt on. OpenSSH before 8.4 knows only the first variable.
 */
const NO_PROMPTS = { detached: true, env: { SSH_ASKPASS: 'false', SSH_ASKPASS_REQUIRE: 'never' } };

/** The host gave no whole answer. */
export class Unreachable extends Failure {
  /** What went wrong, in ssh's words where it had any. */
  readonly why: string;

  constructor(host: string, why: string) {
    super('unreachable', `${host} is unreachable: ${why}`);
    this.why = why;
  }
}

/** The cause alone, for where the host's name already stands beside it. */
export function causeOf(error: unknown): string {
  return error instanceof Unreachable ? error.why : messageOf(error);
}

export interface Call {
  /** Asked for only once the host has spoken, so that no text enters a link that never opened. */
  input?: () => string;
  onOpen?: () => void;
  /** How long the host may stay silent, once the link is open. */
  silenceMs?: number;
  signal?: AbortSignal | undefined;
}

export function hostNames({ hosts = {} }: Config): string[] {
  return Object.keys(hosts);
}

export function hostNamed({ hosts }: Config, name: string): HostConfig {
  const host = hosts?.[name];
  if (!host) throw new Unreachable(name, 'it is not in the config');
  return host;
}

/** Follows ssh's stderr. The function that it returns gives the last line, as the cause of a failure. */
export function complaintIn(stderr: NodeJS.ReadableStream): () => string {
  let tail = '';
  stderr.on('data', (chunk) => {
    tail = `${tail}${chunk}`.slice(-1000);
  });
  return () => oneLine(tail.trim().split('\n').at(-1) ?? '') || 'the link closed';
}

export function sshArguments(
  name: string,
  host: HostConfig,
  args: string[],
  { onTerminal = false } = {},
): string[] {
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

/**
 * Runs readback on a host, and yields each JSON object that it prints. With no `input`, its stdin stays open
 * for as long as the link does. It ends quietly only if readback itself ended.
 */
export async function* run(
  config: Config,
  name: string,
  args: string[],
  { input, onOpen, silenceMs = ANSWER_MS, signal }: Call = {},
): AsyncGenerator<object, void, void> {
  const host = hostNamed(config, name);
  const { execa } = await import('execa');
  if (signal?.aborted) throw new Unreachable(name, CANCELLED);
  // execa's cleanup adds signal handlers, which would end a sender at Ctrl-C before it has printed its receipt.
  const child = execa('ssh', sshArguments(name, host, args), {
    ...NO_PROMPTS,
    cwd: usableFolder(),
    buffer: false,
    reject: false,
    cleanup: false,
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
  const ended = new Promise<number | null>((resolve) => {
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
  let hasAnswered = false;
  try {
    hangUpAfter(host.connect_timeout ?? CONNECT_MS);
    for await (const line of lines) {
      if (!isOpen && line.endsWith(OPENED)) {
        isOpen = true;
        hangUpAfter(silenceMs);
        onOpen?.();
        if (input) child.stdin.end(input());
      }
      const printed = isOpen && objectIn(line);
      if (!printed) continue;
      hasAnswered = true;
      hangUpAfter(silenceMs);
      yield printed;
    }
    const code = await ended;
    // Without a word of JSON, a failure that is not ssh's own is the shell's, or a crash.
    if (!hangUpReason && isOpen && (code === 0 || (hasAnswered && code !== null && code !== SSH_FAILED)))
      return;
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

function objectIn(line: string): object | undefined {
  return line.startsWith('{') ? orElse(undefined, isBadJson, () => JSON.parse(line)) : undefined;
}
