import { identify } from '../agents/identify.ts';
import type { Profile } from '../agents/profile.ts';
import { foregroundOf } from '../processes/processes.ts';
import type { ProcessInfo, ProcessTable } from '../processes/table.ts';
import type { Pane } from '../tmux/panes.ts';

/** The agent in the foreground of a pane. */
export interface AgentProcess {
  key: string;
  pane: Pane;
  profile: Profile;
  pid: number;
  /** The agent's process and those below it in the foreground: a launcher's child does the real work. */
  pids: number[];
  /** Their command lines, one a line. */
  argv: string;
}

export function agentIn(pane: Pane, table: ProcessTable): AgentProcess | undefined {
  if (pane.dead) return undefined;
  const foreground = foregroundOf(table, pane.pid);
  // Parents come first, so an agent that runs another as a tool is still the one that reads the keys.
  for (const [index, { pid, started }] of foreground.entries()) {
    const profile = identify(table.commandLine(pid));
    if (!profile) continue;
    const own = foreground.slice(index);
    const key = `${pane.server}:${pane.id}:${pid}.${started}`;
    return { key, pane, profile, pid, pids: own.map((each) => each.pid), argv: argvOf(table, own) };
  }
  return undefined;
}

export function argvOf(table: ProcessTable, processes: ProcessInfo[]): string {
  return processes
    .map(({ pid }) => [table.commandLine(pid)].flat().join(' ').replaceAll('\n', ' '))
    .join('\n');
}

/** The part of a key that outlives the agent: its server and pane. */
export function placeOf(key: string): string {
  return key.slice(0, key.lastIndexOf(':'));
}

export function isProcessOf(key: string, { pid, started }: { pid: number; started: string }): boolean {
  return key.endsWith(`:${pid}.${started}`);
}

export function pidOf(key: string): number {
  return Number.parseInt(key.slice(key.lastIndexOf(':') + 1), 10);
}

export function paneOf(key: string): string {
  return key.split(':')[1] ?? '';
}
