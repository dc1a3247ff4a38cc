import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { procfsOpenFiles, procfsTable, readProc } from './procfs.ts';
import { psTable } from './ps.ts';
import type { ProcessInfo, ProcessTable } from './table.ts';

const HAS_PROCFS = process.env.READBACK_PROCESSES !== 'ps' && existsSync('/proc/self/stat');

export function processTable(): ProcessTable {
  return HAS_PROCFS ? procfsTable() : psTable();
}

/** The processes that receive what is typed into the terminal of `root`, parents first. */
export function foregroundOf(table: ProcessTable, root: number): ProcessInfo[] {
  const top = table.info(root);
  if (!top) return [];
  const tree = [top];
  for (const { pid } of tree) {
    for (const child of table.children(pid)) {
      const info = table.info(child);
      // A child on another terminal, or on none, is a command that the agent runs, and gets no keys.
      if (info?.foregroundGroup === top.foregroundGroup) tree.push(info);
    }
  }
  return tree.filter(({ group }) => group === top.foregroundGroup);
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
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** The environment that a process started with, where the system shows it. */
export function environmentOf(pid: number): NodeJS.ProcessEnv | undefined {
  const entries = HAS_PROCFS ? [...readProc(pid, 'environ').matchAll(/([^=\0]+)=([^\0]*)/g)] : [];
  return entries.length > 0 ? Object.fromEntries(entries.map(([, name, value]) => [name, value])) : undefined;
}

export function openFilesOf(pids: number[]): string[] {
  if (HAS_PROCFS) return pids.flatMap(procfsOpenFiles);
  // Not execa, for the reason given in ps.ts.
  const { stdout } = spawnSync('lsof', ['-nP', '-Fn', '-p', pids.join(',')], {
    encoding: 'utf8',
    timeout: 2000,
  });
  return stdout?.match(/(?<=^n)\/.*/gm) ?? [];
}
