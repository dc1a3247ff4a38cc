import { basename } from 'node:path';
import { groupBy } from '../collections.ts';

/** Programs that show a terminal in a window of their own. What is typed goes to them, and may or may not go on. */
export const EMBEDS_A_TERMINAL: RegExp =
  /^(g?vim?|nvim|view|emacs|mc|hx|micro|dvtm|mtm|mprocs|screen|tmux|zellij|u?xterm|alacritty|kitty|foot|wezterm|ghostty|konsole)\b/i;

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

/** A nested tmux calls itself `tmux: client` on some systems. */
export function programOf(table: ProcessTable, { pid }: Pick<ProcessInfo, 'pid'>): string {
  const commandLine = table.commandLine(pid);
  const [program = ''] = Array.isArray(commandLine) ? commandLine : commandText(table, pid).split(' ');
  return basename(program).replace(/:.*/, '');
}

export function childrenByParent(processes: Iterable<ProcessInfo>): Map<number, number[]> {
  const groups = [...groupBy(processes, ({ parent }) => parent)];
  return new Map(groups.map(([parent, children]) => [parent, children.map(({ pid }) => pid)]));
}

/** The processes that receive what is typed into the terminal of `root`, parents first. */
export function foregroundOf(table: ProcessTable, root: number): ProcessInfo[] {
  return [...walkForeground(table, root)];
}

/** The same, read only as far as it is asked for: listing an agent's children costs a read for each thread. */
export function* walkForeground(table: ProcessTable, root: number): Generator<ProcessInfo, void> {
  const top = table.info(root);
  if (!top) return;
  const tree = [top];
  for (const member of tree) {
    if (member.group === top.foregroundGroup) yield member;
    // A child on another terminal, or on none, is a command that the agent runs, and gets no keys.
    tree.push(...childrenOf(table, member).filter((child) => child.foregroundGroup === top.foregroundGroup));
  }
}

/** The first process on the terminal to which `script`, `su -P` or `sudo` passes the keys of this foreground. */
export function innerTerminalOf(table: ProcessTable, foreground: ProcessInfo[]): number | undefined {
  const inner = foreground.flatMap((parent) =>
    childrenOf(table, parent).filter(
      ({ foregroundGroup }) => foregroundGroup > 0 && foregroundGroup !== parent.foregroundGroup,
    ),
  );
  // With several, there is no telling which one gets the keys.
  const [only] = inner.length === 1 ? inner : [];
  return only && !EMBEDS_A_TERMINAL.test(programOf(table, { pid: only.parent })) ? only.pid : undefined;
}

export function childrenOf(table: ProcessTable, { pid }: ProcessInfo): ProcessInfo[] {
  return table.children(pid).flatMap((child) => table.info(child) ?? []);
}
