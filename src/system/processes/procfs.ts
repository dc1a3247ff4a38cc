import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { isSystemError, orElse } from '../errors.ts';
import { childrenByParent, type ProcessInfo, type ProcessTable } from './table.ts';

const LISTS_CHILDREN = existsSync(`/proc/self/task/${process.pid}/children`);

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

function info(pid: number): ProcessInfo | undefined {
  const stat = readProc(pid, 'stat');
  // The name before these fields is in parentheses, and may hold any character.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!stat || fields[0] === 'Z') return undefined;
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    foregroundGroup: Number(fields[5]),
    started: fields[19] ?? '',
  };
}
