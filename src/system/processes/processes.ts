import { spawnSync } from 'node:child_process';
import { closeSync, constants, existsSync, openSync, readdirSync, readlinkSync } from 'node:fs';
import { uptime } from 'node:os';
import { codeOf, isFailure, isSystemError, orElse } from '../errors.ts';
import { memo } from '../memo.ts';
import { systemClock } from '../time.ts';
import { procfsCpuMs, procfsFile, procfsListens, procfsOpenFiles, procfsTable, readProc } from './procfs.ts';
import { psCpuMs, psEnvironment, psTable, toolEnvironment } from './ps.ts';
import type { ProcessInfo, ProcessTable } from './table.ts';

/** Ctrl-C, `kill`, and a closed terminal: the signals on which readback cleans up before it ends. */
export const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const HAS_PROCFS = process.env.READBACK_PROCESSES !== 'ps' && existsSync('/proc/self/stat');
const TERMINAL = /^\/dev\/(pts\/|tty)/;
const RECENT_MS = 1000;

/** What each process reads from, by pid and start time. lsof is too slow to ask at every look. */
const inputs = memo<string[] | undefined>(1024);

/** Without /proc a table costs a run of `ps`, and a send would take one more for each fact that it asks. */
let latest: { table: ProcessTable; tick: number } | undefined;

export function processTable(): ProcessTable {
  latest = { table: HAS_PROCFS ? procfsTable() : psTable(), tick: systemClock.tick() };
  return latest.table;
}

/** For what a process keeps, such as its ancestors: a table that has just been taken will do, if it lists it. */
export function recentTableWith(pid: number): ProcessTable {
  const recent = latest && systemClock.tick() - latest.tick < RECENT_MS ? latest.table : undefined;
  return recent?.info(pid) ? recent : processTable();
}

/** This process's parent, its parent, and so on. */
export function ancestors(table: ProcessTable = processTable()): ProcessInfo[] {
  const chain: ProcessInfo[] = [];
  for (
    let info = table.info(process.ppid);
    info && info.pid !== info.parent;
    info = table.info(info.parent)
  ) {
    chain.push(info);
  }
  return chain;
}

export function isRunning(pid: number): boolean {
  if (pid === process.pid) return true;
  return HAS_PROCFS ? procfsTable().info(pid) !== undefined : exists(pid);
}

/** Cheaper than `isRunning`, and true also of a process that has ended and is not yet reaped. */
export function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** The environment that a process started with, where the system shows it. */
export function environmentOf(pid: number): NodeJS.ProcessEnv | undefined {
  const entries = HAS_PROCFS ? readProc(pid, 'environ').split('\0') : environmentByPs(pid);
  const pairs = entries.flatMap((entry) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(entry) ?? [];
    return name ? [[name, value]] : [];
  });
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

function environmentByPs(pid: number): string[] {
  const table = orElse(undefined, isFailure, () => recentTableWith(pid));
  const info = table?.info(pid);
  return table && info ? psEnvironment(table, info) : [];
}

export function openFilesOf(pids: number[]): string[] {
  return HAS_PROCFS ? pids.flatMap(procfsOpenFiles) : (lsof(['-p', pids.join(',')]) ?? []);
}

/** The CPU time of these processes, with that of their children that have ended. */
export function cpuMsOf(pids: number[]): number {
  if (HAS_PROCFS) return pids.reduce((sum, pid) => sum + procfsCpuMs(pid), 0);
  return pids.length > 0 ? psCpuMs(pids) : 0;
}

/** Whether any of these processes listens on a TCP port. */
export function listensOnPort(pids: number[]): boolean {
  if (HAS_PROCFS) return pids.some(procfsListens);
  return Boolean(lsof(['-a', '-iTCP', '-sTCP:LISTEN', '-p', pids.join(',')])?.length);
}

/** Whether a process's standard input is a terminal. Where the system does not say, it may be. */
export function readsTerminal({ pid, started }: ProcessInfo): boolean {
  if (HAS_PROCFS) return TERMINAL.test(procfsFile(pid, '0') ?? '');
  const files = inputs(`${pid}.${started}`, () => lsof(['-a', '-d', '0', '-p', String(pid)]));
  return files?.some((path) => TERMINAL.test(path)) ?? true;
}

/** Whether keys wait unread in a process's terminal. It reads none of them. False where the system does not say. */
export function hasUnreadKeys(pid: number): boolean {
  const terminal = HAS_PROCFS ? procfsFile(pid, '0') : undefined;
  if (!terminal || !TERMINAL.test(terminal)) return false;
  return orElse(false, isSystemError, () => {
    const input = openSync(terminal, constants.O_RDONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
    // Node cannot poll a descriptor without reading it.
    const { status } = spawnSync('bash', ['-pc', 'read -t 0'], { stdio: [input, 'ignore', 'ignore'] });
    closeSync(input);
    return status === 0;
  });
}

/** A shell command that succeeds only while this process runs, and is in the foreground of its terminal. */
export function foregroundCheck(pid: number): string {
  // After the name come the state, parent, group, session, terminal and the terminal's foreground group.
  return HAS_PROCFS
    ? `grep -q ") [RSD] [0-9]* \\([0-9]*\\) [0-9]* [0-9]* \\1 " /proc/${pid}/stat`
    : `ps -o stat= -p ${pid} | grep -q "^ *[RSDIU].*+"`;
}

/** The paths and ports that lsof lists. Undefined where it is missing, or too slow. */
function lsof(selection: string[]): string[] | undefined {
  // Not execa, for the reason given in ps.ts.
  const { stdout, error } = spawnSync('lsof', ['-nP', '-Fn', ...selection], {
    env: toolEnvironment(),
    encoding: 'utf8',
    timeout: 2000,
  });
  return error ? undefined : (stdout.match(/(?<=^n)(\/.*|\S+:\d+$)/gm) ?? []);
}

/** Every process on the machine, in or out of tmux. */
export function allPids(table: ProcessTable): number[] {
  if (HAS_PROCFS)
    return orElse([], isSystemError, () => readdirSync('/proc'))
      .map(Number)
      .filter(Boolean);
  const pids = new Set([0, 1]);
  for (const pid of pids) for (const child of table.children(pid)) pids.add(child);
  return [...pids];
}

/** When a process started, in milliseconds since the epoch. ps rounds it down to the second. */
export function startTime({ started }: Pick<ProcessInfo, 'started'>): number {
  // /proc counts hundredths of a second since the boot.
  return HAS_PROCFS ? Date.now() - uptime() * 1000 + Number(started) * 10 : Number(started) * 1000;
}

/** Undefined where the process has ended, or belongs to someone else. */
export function workingFolderOf(pid: number): string | undefined {
  return HAS_PROCFS
    ? orElse(undefined, isSystemError, () => readlinkSync(`/proc/${pid}/cwd`))
    : lsof(['-a', '-d', 'cwd', '-p', String(pid)])?.[0];
}
