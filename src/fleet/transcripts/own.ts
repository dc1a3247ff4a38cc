import { daemonOf, identify } from '../../agents/identify.ts';
import { isRolloutOf } from '../../agents/transcripts/codex.ts';
import type {
  SharedLocation,
  TranscriptFormat,
  TranscriptLocation,
} from '../../agents/transcripts/format.ts';
import { V2 } from '../../agents/transcripts/opencode2.ts';
import { isFailure, orElse } from '../../system/errors.ts';
import { allPids, processTable, startTime, workingFolderOf } from '../../system/processes/processes.ts';
import { commandText } from '../../system/processes/table.ts';
import type { Observation } from '../observation.ts';
import { locationOf, lookupOf, pathsIn, writerOf } from './locate.ts';
import { Transcript } from './read.ts';
import { lettersIn, screenMatchOf } from './screen-match.ts';
import { type Candidate, type Owner, ownersOf } from './sessions.ts';

/** More than a screen shows. */
const LAST_ENTRIES = 12;

/** Whose each of the transcripts at a location is, at this look. */
export function ownersIn(location: TranscriptLocation, agent: Observation): Map<string, Owner> {
  const format = agent.profile.transcript;
  if (format && location.kind === 'shared' && location.sessions.length > 0)
    return sharedOwners(location, agent, format);
  return new Map(pathsIn(location).map((path) => [path, 'own']));
}

/** The transcripts that are certainly this agent's. One may not exist until the first message. */
export function ownTranscripts(
  agent: Observation,
  location: TranscriptLocation = locationOf(agent),
): string[] {
  return [...ownersIn(location, agent)].flatMap(([path, owner]) => (owner === 'own' ? path : []));
}

/** Whether this is the conversation that a tool's `CODEX_THREAD_ID` or `OPENCODE_SESSION_ID` names. */
export function isOfThread(path: string, threadId: string): boolean {
  return isRolloutOf(path, threadId) || path.endsWith(`#${V2}${threadId}`);
}

/** The agent that such a thread belongs to, where that is certain. */
export function agentOfThread(threadId: string, agents: Iterable<Observation>): Observation | undefined {
  const holdsThread = (path: string): boolean => isOfThread(path, threadId);
  const owners = [...agents].filter((agent) => {
    const location = locationOf(agent);
    return pathsIn(location).some(holdsThread) && ownTranscripts(agent, location).some(holdsThread);
  });
  return owners.length === 1 ? owners[0] : undefined;
}

function sharedOwners(
  location: SharedLocation,
  agent: Observation,
  format: TranscriptFormat,
): Map<string, Owner> {
  const { state, history } = agent.reading;
  const letters = lettersIn(history);
  const sessions = location.sessions.map((session) => {
    const entries = new Transcript(format, session.path).lastSaid(LAST_ENTRIES);
    const saidAt = entries.find(({ at }) => at !== undefined)?.at ?? 0;
    return { ...session, match: screenMatchOf(entries, letters), saidAt };
  });
  const pane = {
    cwd: location.cwd,
    startedAt: writerOf(agent).startedAt,
    state,
    now: Date.now(),
    opensAtStart: !location.opensLate,
  };
  return ownersOf(pane, sessions, otherCandidates(agent, format, location));
}

/** The other live agents, in or out of tmux, that write to the same location. Undefined where no process is listed. */
function otherCandidates(
  agent: Observation,
  format: TranscriptFormat,
  location: SharedLocation,
): Candidate[] | undefined {
  const table = orElse(undefined, isFailure, processTable);
  if (!table) return undefined;
  const ofKind = allPids(table).flatMap((pid) =>
    identify(table.commandLine(pid), [agent.profile]) ? (table.info(pid) ?? []) : [],
  );
  // A launcher's child is the same agent.
  const launchers = ofKind.filter(({ parent }) => !ofKind.some(({ pid }) => pid === parent));
  return launchers.flatMap((info) => {
    // OpenCode's service outlives the pane that started it, and opens no session of its own.
    const isDaemon = info.foregroundGroup <= 0 && daemonOf(table.commandLine(info.pid), [agent.profile]);
    if (isDaemon || agent.pids.includes(info.pid)) return [];
    const family = ofKind.filter(
      ({ pid, parent, group }) => pid === info.pid || (parent === info.pid && group === info.group),
    );
    const startedAt = startTime(info);
    const writer = {
      pid: info.pid,
      pids: family.map(({ pid }) => pid),
      argv: commandText(table, info.pid),
      title: '',
      startedAt,
      cwd: () => workingFolderOf(info.pid) ?? location.cwd,
    };
    const theirs = format.locate(lookupOf(writer));
    return theirs.kind === 'shared' && theirs.root === location.root ? { cwd: theirs.cwd, startedAt } : [];
  });
}
