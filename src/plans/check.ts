import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { userInfo } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CheckResult } from '../delivery/progress.ts';
import { COURIER_VARIABLE } from '../fleet/caller.ts';
import { isSystemError, messageOf, orElse } from '../system/errors.ts';
import { allPids, environmentOf, processTable, startTime } from '../system/processes/processes.ts';
import type { ProcessInfo } from '../system/processes/table.ts';
import { stripControls } from '../system/text.ts';
import { formatAge } from '../system/time.ts';

/** A test runner's workers can outlive it by a moment, which is `lingerMs`. */
const LIMITS = { ms: 30 * 60_000, bytes: 256 * 1024 * 1024, lingerMs: 2000 };
/** What a follow-up passes on. Some agents take no paste of 100 lines. */
const TAIL = { bytes: 4000, lines: 60 };
/** Every process of a check inherits it, so one that has left the group can be found, even by the next courier. */
const MARK = 'READBACK_CHECK';

/** No handler runs when a courier gets SIGKILL, but the watcher sees its pipe close, and ends the whole group. */
const WRAPPER = `(read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & watcher=$!
"$1" -l -c "$2" 2>&1 3<&-; status=$?
kill $watcher; wait $watcher; exit $status`;

export interface Check {
  command: string;
  cwd: string;
  /** The answer. */
  input: string;
  /** The same for each run of one message's check, and for no other. */
  mark: string;
  /** No earlier run began before this time. */
  since: number;
}

type Result = Pick<CheckResult, 'verdict' | 'how' | 'output'>;

/** Runs a check, and leaves none of its processes, nor any of an earlier run that was cut off. */
export async function runCheck(check: Check, signal: AbortSignal, limits = LIMITS): Promise<Result> {
  const { command, cwd, input, mark } = check;
  endProcesses(check);
  // Not execa, which waits for every pipe to close: that is just what a leftover child prevents.
  const child = spawn('/bin/sh', ['-c', WRAPPER, 'readback-check', loginShell(), command], {
    cwd,
    env: { ...process.env, [MARK]: mark, [COURIER_VARIABLE]: String(process.pid) },
    detached: true,
    stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
  });
  let fault: string | undefined;
  const stop = (why: string): void => {
    fault ??= `${why}, and was ended`;
    child.stdout?.destroy();
    endProcesses(check, child.pid);
  };
  const tail = tailOf(child, limits.bytes, () => stop(`printed over ${limits.bytes / 2 ** 20} MiB`));
  const timer = setTimeout(() => stop(`had not finished after ${formatAge(limits.ms)}`), limits.ms);
  const onAbort = (): void => stop('was called off');
  signal.addEventListener('abort', onAbort);
  // Most checks never read their input.
  child.stdin?.on('error', () => {}).end(input);
  const closed = new Promise((resolve) => child.stdout?.on('close', resolve));
  try {
    const [code, signalName] = await once(child, 'exit');
    const how = code === null ? `was ended by ${signalName}` : `exited ${code}`;
    if (await leavesChildren(check, child, closed, limits.lingerMs))
      fault ??= `${how}, but left processes running, which were ended`;
    const verdict = code === 126 || code === 127 ? 'unusable' : code === 0 && !fault ? 'passed' : 'failed';
    return { verdict, how: fault ?? how, output: tail() };
  } catch (error) {
    if (!isSystemError(error)) throw error;
    return { verdict: 'unusable', how: `could not start in ${cwd}`, output: messageOf(error) };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', onAbort);
    endProcesses(check, child.pid);
    for (const stream of child.stdio) stream?.destroy();
  }
}

/** A service has no $SHELL. */
function loginShell(): string {
  return process.env.SHELL || orElse(null, isSystemError, () => userInfo().shell) || '/bin/sh';
}

/** A daemon that has let go of the group and the output, as a login's ssh-agent does, is ended but not counted. */
async function leavesChildren(
  check: Check,
  { pid, stdout }: ChildProcess,
  closed: Promise<unknown>,
  lingerMs: number,
): Promise<boolean> {
  const isGroupLeft = (): boolean => processesOf(check, pid).some(({ group }) => group === pid);
  await Promise.race([closed, sleep(lingerMs, undefined, { ref: false })]);
  if (!stdout?.closed) return true;
  if (isGroupLeft()) await sleep(lingerMs);
  return isGroupLeft();
}

/** Returns a reader of the end of the output. However much is printed, only that is kept. */
function tailOf({ stdout }: ChildProcess, mostBytes: number, onFlood: () => void): () => string {
  let tail = Buffer.alloc(0);
  let bytes = 0;
  stdout?.on('data', (chunk: Buffer) => {
    tail = Buffer.concat([tail, chunk.subarray(-TAIL.bytes)]).subarray(-TAIL.bytes);
    bytes += chunk.length;
    if (bytes > mostBytes) onFlood();
  });
  return () => stripControls(tail.toString()).trim().split('\n').slice(-TAIL.lines).join('\n');
}

function endProcesses(check: Check, group?: number): void {
  const kill = (pid: number): boolean => orElse(false, isSystemError, () => process.kill(pid, 'SIGKILL'));
  if (group) kill(-group);
  for (const { group: each } of processesOf(check)) kill(-each);
}

/** Those with the mark, and those of `group`. A courier that a check started has the mark too, and spares itself. */
function processesOf({ mark, since }: Check, group?: number): ProcessInfo[] {
  const table = processTable();
  const ownGroup = table.info(process.pid)?.group;
  // Without /proc each environment costs a run of ps, which also rounds a start time down to the second.
  const isMarked = (info: ProcessInfo): boolean =>
    startTime(info) >= since - 2000 && environmentOf(info.pid)?.[MARK] === mark;
  return allPids(table)
    .flatMap((pid) => table.info(pid) ?? [])
    .filter((info) => info.group > 1 && info.group !== ownGroup && (info.group === group || isMarked(info)));
}
