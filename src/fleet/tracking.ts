import { isReadback } from '../agents/identify.ts';
import type { Tracked } from '../system/ansi/frame.ts';
import {
  foregroundOf,
  innerTerminalOf,
  type ProcessInfo,
  type ProcessTable,
  programOf,
} from '../system/processes/table.ts';
import type { Pane } from '../system/tmux/panes.ts';

const SHELL = /^-?((ba|da|z|k|mk|pdk|a|c|tc|fi|ya|xon|elvi|pw)?sh|nu|busybox|login|su|sudo|script)$/;
/** Under a launcher that outlives them, such as autossh, these are what ends with the connection. */
export const RELAY: RegExp = /^(ssh|mosh-client|docker|podman|kubectl|tmux)$/;
const KEY_MARK = '.as-';

/** What `track` says of a pane. It is kept in a pane option, so every process sees it, and it ends with the pane. */
interface Tracking extends Tracked {
  /** The wrapper. */
  pid: number;
  started: string;
}

/** A pane in which a wrapper runs. */
export interface Trackable {
  /** Its id, after its host's name if it has one. */
  target: string;
  place: string;
  command: string;
  trackedAs: string | null;
  /** Those that its machine knows. */
  kinds: string[];
}

export function formatTracking({ kind, pid, started, innerWindow }: Tracking): string {
  return [kind, pid, started, encodeURIComponent(innerWindow ?? '')].join(',');
}

export function trackingOf({ tracking }: Pane): Tracking | undefined {
  if (!tracking) return undefined;
  const [kind = '', pid, started = '', window] = tracking.split(',');
  const innerWindow = window ? new URLSearchParams(`w=${window}`).get('w') : null;
  return { kind, pid: Number(pid), started, innerWindow };
}

/** The wrapper that `track` would take in a pane. There is none where `found` is an agent that needs no tracking. */
export function trackableWrapper(
  pane: Pane,
  table: ProcessTable,
  found: { tracked?: Tracked | undefined } | undefined,
): ProcessInfo | undefined {
  return pane.dead || (found && !found.tracked) ? undefined : wrapperIn(table, pane.pid);
}

/** The foreground process that passes the pane's keys on. Undefined where a local shell or readback has them. */
function wrapperIn(table: ProcessTable, root: number): ProcessInfo | undefined {
  const foreground = foregroundOf(table, root);
  // The deck's own calls to tmux and ssh come and go in its foreground.
  if (foreground.some(({ pid }) => isReadback(table.commandLine(pid)))) return undefined;
  const inner = innerTerminalOf(table, foreground);
  if (inner !== undefined) return wrapperIn(table, inner);
  const programs = foreground.filter((each) => !isShell(table, each));
  return programs.find((each) => RELAY.test(programOf(table, each))) ?? programs[0];
}

/** A wrapper can also become one, by `exec`. */
export function isShell(table: ProcessTable, info: ProcessInfo): boolean {
  return SHELL.test(programOf(table, info));
}

/** It ends in the kind, so that the wrapper's own children are not taken for the agent's. */
export function trackedKey(key: string, kind: string): string {
  return `${key}${KEY_MARK}${kind}`;
}

export function isTrackedKey(key: string): boolean {
  return key.includes(KEY_MARK, key.lastIndexOf(':'));
}
