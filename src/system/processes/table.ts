import { groupBy } from '../collections.ts';

export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  /** The process group that owns the process's terminal. */
  foregroundGroup: number;
  /** Tells this process from a later one with the same pid. */
  started: string;
}

/** The machine's processes. A table caches what it read, so take a new one to see changes. */
export interface ProcessTable {
  /** Undefined for a process that has ended, a zombie included. */
  info(pid: number): ProcessInfo | undefined;
  children(pid: number): number[];
  /** Exact arguments where the system gives them, else one string. */
  commandLine(pid: number): string[] | string;
}

/** A command line as one line of text. */
export function commandText(table: ProcessTable, pid: number): string {
  return [table.commandLine(pid)].flat().join(' ').replaceAll('\n', ' ');
}

export function childrenByParent(processes: Iterable<ProcessInfo>): Map<number, number[]> {
  const groups = [...groupBy(processes, ({ parent }) => parent)];
  return new Map(groups.map(([parent, children]) => [parent, children.map(({ pid }) => pid)]));
}
