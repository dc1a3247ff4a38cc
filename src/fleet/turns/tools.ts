import {
  cpuMsOf,
  environmentOf,
  listensOnPort,
  readsTerminal,
  recentTableWith,
  startTime,
} from '../../system/processes/processes.ts';
import {
  childrenOf,
  commandText,
  type ProcessInfo,
  type ProcessTable,
} from '../../system/processes/table.ts';
import { activityOf } from '../../turns/screen.ts';
import { noteShell, type ShellLook, type ShellNotes } from '../../turns/shells.ts';
import type { Task, Work } from '../../turns/work.ts';
import { lastOutputAt } from '../age.ts';
import type { Observation } from '../observation.ts';
import { locationOf, MACHINE, pathsIn } from '../transcripts/locate.ts';
import { isOfThread } from '../transcripts/own.ts';
import type { Transcript } from '../transcripts/read.ts';

/** ps rounds a start down to the second. */
const START_SLACK_MS = 1000;
/** A shell may be recorded a moment before its process is there. */
const SPAWN_MS = 2000;

/** A process that began during the work, with all below it. */
interface Tool {
  startedAt: number;
  pids: number[];
  /** An agent gives a shell a process group of its own, so as to end all of it. A language server gets none. */
  leadsGroup: boolean;
}

export interface Tools {
  started: Tool[];
  /** Processes from before the work, such as MCP servers. */
  older: number[];
}

type Source = Pick<Transcript, 'format' | 'path'>;

/** The processes outside a pane that run the turns of this transcript. */
export function daemonsOf(source: Source | undefined): number[] {
  return source?.format.daemonsOf?.(source.path, MACHINE) ?? [];
}

/** What runs below an agent and its daemon, and is not the agent itself. The daemon may have outlived the agent. */
export function toolsOf(agent: Observation | undefined, source: Source | undefined, since: number): Tools {
  const tools: Tools = { started: [], older: [] };
  const daemons = daemonsOf(source);
  const roots = agent && !agent.tracked ? [agent.pid, ...daemons] : daemons;
  if (roots[0] === undefined) return tools;
  const table = recentTableWith(roots[0]);
  const isNew = (info: ProcessInfo): boolean => startTime(info) >= since - START_SLACK_MS;
  // A launcher's child draws the spinner. A daemon also runs the tools of other panes.
  const isAgent = (info: ProcessInfo): boolean =>
    roots.includes(info.pid) ||
    agent?.profile.process.helper?.test(commandText(table, info.pid)) ||
    (Boolean(agent?.pids.includes(info.pid)) && startTime(info) < since && readsTerminal(info));
  const others =
    agent && daemons.length > 0 ? pathsIn(locationOf(agent)).filter((each) => each !== source?.path) : [];
  const variable = agent?.profile.process.daemon?.sessionVariable ?? '';
  const isAnothers = ({ pid }: ProcessInfo): boolean =>
    others.some((each) => isOfThread(each, environmentOf(pid)?.[variable] ?? ''));

  const pids = new Set(roots);
  for (const pid of pids) {
    const info = table.info(pid);
    if (!info) continue;
    if (!isAgent(info)) {
      if (isAnothers(info)) continue;
      if (isNew(info)) {
        tools.started.push(toolAt(table, info));
        continue;
      }
      tools.older.push(pid);
    }
    for (const child of table.children(pid)) pids.add(child);
  }
  return tools;
}

function toolAt(table: ProcessTable, root: ProcessInfo): Tool {
  const tree = [root];
  for (const member of tree) tree.push(...childrenOf(table, member));
  return {
    startedAt: startTime(root),
    pids: tree.map(({ pid }) => pid),
    leadsGroup: root.group === root.pid,
  };
}

/** With no `last` notes, this look is all there is, so a server counts from its start. */
export function noteShells(
  last: ShellNotes | undefined,
  work: Work,
  tools: () => Tools,
  agent: Observation,
): ShellNotes {
  const notes: ShellNotes = {};
  for (const shell of work.tasks.filter(({ kind }) => kind === 'shell')) {
    const look = lookAt(shell, tools(), agent);
    const since = look?.state === 'listening' ? (shell.at ?? agent.at) : lastOutputAt(agent);
    const before = last ? last[shell.task] : look && { ...look, cpuMs: 0, since, holdsNothing: false };
    const note = look ? noteShell(before, look, agent.at) : before && { ...before, since: agent.at };
    if (note) notes[shell.task] = note;
  }
  return notes;
}

/** No record names a shell's process, so it is a server only if every tool that it could be is one. */
function lookAt(shell: Task, { started }: Tools, { reading, profile }: Observation): ShellLook | undefined {
  const inTime = started.filter(({ startedAt }) => startedAt <= (shell.at ?? Infinity) + SPAWN_MS);
  const tools = [inTime.filter(({ leadsGroup }) => leadsGroup), inTime].find(({ length }) => length);
  if (tools) {
    const state = tools.every(({ pids }) => listensOnPort(pids)) ? 'listening' : 'running';
    return { state, cpuMs: cpuMsOf(tools.flatMap(({ pids }) => pids)) };
  }
  // An agent that is busy may yet be told of the shell's end, and report on it.
  if (activityOf(reading) !== 'resting') return undefined;
  return { state: profile.screen.background && !reading.background ? 'ended' : 'unseen', cpuMs: 0 };
}
