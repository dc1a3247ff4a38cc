import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { isSystemError, orElse } from '../errors.ts';
import { childrenByParent, type ProcessInfo, type ProcessTable } from './table.ts';

const LISTS_CHILDREN = existsSync(`/proc/self/task/${process.pid}/children`);
/** A row of `net/tcp` in the state LISTEN, up to its inode. */
const LISTENING = / 0A (?:\S+ +){5}(\d+)/g;

/** Empty where the process has ended, or belongs to someone else. */
export function readProc(pid: number, file: string): string {
  return orElse('', isSystemError, () => readFileSync(`/proc/${pid}/${file}`, 'utf8'));
}

export function procfsOpenFiles(pid: number): string[] {
  const descriptors = orElse([], isSystemError, () => readdirSync(`/proc/${pid}/fd`));
  return descriptors.flatMap((descriptor) => procfsFile(pid, descriptor) ?? []);
}

export function procfsFile(pid: number, descriptor: string): string | undefined {
  return orElse(undefined, isSystemError, () => readlinkSync(`/proc/${pid}/fd/${descriptor}`));
}

export function procfsTable(): ProcessTable {
  let scanned: Map<number, number[]> | undefined;
  const commandLines = new Map<number, string[]>();
  return {
    info,
    children(pid) {
      if (LISTS_CHILDREN) return listedChildren(pid);
      scanned ??= childrenByParent(
        readdirSync('/proc').flatMap((name) => (Number(name) && info(Number(name))) || []),
      );
      return scanned.get(pid) ?? [];
    },
    commandLine(pid) {
      const words = commandLines.get(pid) ?? readProc(pid, 'cmdline').replace(/\0+$/, '').split('\0');
      commandLines.set(pid, words);
      return words;
    },
  };
}

/** Each thread lists only the children that it started, and `uv run` starts its command from a second one. */
function listedChildren(pid: number): number[] {
  return orElse([], isSystemError, () => readdirSync(`/proc/${pid}/task`)).flatMap(
    (thread) => readProc(pid, `task/${thread}/children`).match(/\d+/g)?.map(Number) ?? [],
  );
}

export function procfsCpuMs(pid: number): number {
  const hundredths = statOf(pid).slice(11, 15);
  return hundredths.reduce((sum, each) => sum + Number(each) * 10, 0);
}

/** A sandbox has a network of its own, so the list of sockets is the process's too. */
export function procfsListens(pid: number): boolean {
  const inodes = procfsOpenFiles(pid).flatMap((file) => /^socket:\[(\d+)/.exec(file)?.[1] ?? []);
  if (inodes.length === 0) return false;
  const sockets = `${readProc(pid, 'net/tcp')}${readProc(pid, 'net/tcp6')}`;
  return [...sockets.matchAll(LISTENING)].some(([, inode = '']) => inodes.includes(inode));
}

/** The fields after the name, which is in parentheses and may hold any character. */
function statOf(pid: number): string[] {
  const stat = readProc(pid, 'stat');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

function info(pid: number): ProcessInfo | undefined {
  const fields = statOf(pid);
  if (!fields[0] || fields[0] === 'Z') return undefined;
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    foregroundGroup: Number(fields[5]),
    started: fields[19] ?? '',
  };
}
