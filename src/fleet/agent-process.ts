import { identify } from '../agents/identify.ts';
import type { Profile } from '../agents/profile.ts';
import type { Reading } from '../agents/reading.ts';
import type { Tracked } from '../system/ansi/frame.ts';
import { readsTerminal } from '../system/processes/processes.ts';
import {
  commandText,
  innerTerminalOf,
  type ProcessInfo,
  type ProcessTable,
  walkForeground,
} from '../system/processes/table.ts';
import type { Pane } from '../system/tmux/panes.ts';
import type { Profiles } from './profiles.ts';
import { isShell, trackedKey, trackingOf } from './tracking.ts';

/** Every agent hands its draft over as a text file, in the editor's last argument. Claude adds a line number. */
const DRAFT_FILE = /[^\s/]+\.(md|txt)(?=(:\d+)*["']?$)/;

/** The agent in the foreground of a pane. */
export interface FoundAgent {
  key: string;
  pane: Pane;
  profile: Profile;
  pid: number;
  /** It runs behind `pid`, which is only a wrapper such as ssh. */
  tracked?: Tracked | undefined;
}

/** The same, with what runs below it. */
export interface AgentProcess extends FoundAgent {
  /** The agent's process and those below it in the foreground: a launcher's child does the real work. */
  pids: number[];
  /** Their command lines, one a line. */
  argv: string;
  /** The pid of the external editor that it waits for. */
  editor?: number | undefined;
  /** It runs on the terminal of a wrapper such as `script`, so tmux does not see it exit. */
  isWrapped?: boolean | undefined;
}

interface Search {
  agent: FoundAgent;
  first: ProcessInfo;
  /** The rest of its foreground, still unread. */
  rest: Iterable<ProcessInfo>;
  isWrapped: boolean;
}

/** Cheaper than `agentIn`, and enough to name the agent. */
export function findAgent(pane: Pane, table: ProcessTable, profiles: Profiles): FoundAgent | undefined {
  return search(pane, table, profiles, pane.pid)?.agent;
}

export function agentIn(pane: Pane, table: ProcessTable, profiles: Profiles): AgentProcess | undefined {
  const found = search(pane, table, profiles, pane.pid);
  if (!found) return undefined;
  const own = [found.first, ...found.rest];
  return {
    ...found.agent,
    pids: own.map(({ pid }) => pid),
    argv: argvOf(table, own),
    editor: found.agent.tracked ? undefined : editorAmong(table, profiles.all, own),
    isWrapped: found.isWrapped,
  };
}

function search(pane: Pane, table: ProcessTable, profiles: Profiles, root: number): Search | undefined {
  if (pane.dead) return undefined;
  const rest = walkForeground(table, root);
  const passed: ProcessInfo[] = [];
  // Parents come first, so an agent that runs another as a tool is still the one that reads the keys.
  for (let first = rest.next().value; first; first = rest.next().value) {
    const { pid } = first;
    const profile = identify(table.commandLine(pid), profiles.all);
    if (profile) {
      const key = keyOf(pane, first);
      return { agent: { key, pane, profile, pid }, first, rest, isWrapped: root !== pane.pid };
    }
    passed.push(first);
  }
  const inner = innerTerminalOf(table, passed);
  return (
    (inner === undefined ? undefined : search(pane, table, profiles, inner)) ??
    trackedAmong(pane, table, profiles, passed)
  );
}

function trackedAmong(
  pane: Pane,
  table: ProcessTable,
  profiles: Profiles,
  foreground: ProcessInfo[],
): Search | undefined {
  const tracking = trackingOf(pane);
  if (!tracking) return undefined;
  const { kind, pid, started, innerWindow } = tracking;
  const first = foreground.find((each) => each.pid === pid && each.started === started);
  const profile = profiles.of(kind);
  if (!first || !profile || isShell(table, first)) return undefined;
  const key = trackedKey(keyOf(pane, first), kind);
  // A transcript on this machine is some other agent's.
  const agent = {
    key,
    pane,
    profile: { ...profile, transcript: undefined },
    pid,
    tracked: { kind, innerWindow },
  };
  // Where a script runs the wrapper, the pane's command is the script's both before and after.
  return { agent, first, rest: [], isWrapped: true };
}

export function argvOf(table: ProcessTable, processes: ProcessInfo[]): string {
  return processes.map(({ pid }) => commandText(table, pid)).join('\n');
}

/**
 * The editor in which a person is writing for an agent, among the agent's foreground processes. A windowed one,
 * such as `code --wait`, leaves the screen as it was, and most agents keep the terminal in raw mode meanwhile.
 */
function editorAmong(
  table: ProcessTable,
  profiles: readonly Profile[],
  [agent, ...below]: ProcessInfo[],
): number | undefined {
  return below.find((each) => {
    const [file] = DRAFT_FILE.exec(commandText(table, each.pid)) ?? [];
    // A launcher passes its own arguments on, as in `gemini -i @brief.md`, and may add more for the agent.
    if (!file || !agent || commandText(table, agent.pid).includes(file)) return false;
    if (identify(table.commandLine(each.pid), profiles)) return false;
    // A tool or an MCP server reads from a pipe, or from nothing.
    return readsTerminal(each);
  })?.pid;
}

/** What is typed now would wait in the terminal, and be joined to the person's text when the editor closes. */
export function whileEditing(reading: Reading): Reading {
  const question = 'A person is writing in an external editor';
  return { ...reading, state: 'blocked', rule: 'editor-process', signs: [], question, dialog: undefined };
}

/** As in `812.1700000000:%3:9051.4471`: the server, the pane, and the process with its start. */
function keyOf({ server, id }: Pane, { pid, started }: ProcessInfo): string {
  return `${server}:${id}:${pid}.${started}`;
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
