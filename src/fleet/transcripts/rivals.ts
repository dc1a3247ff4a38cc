import { identify } from '../../agents/identify.ts';
import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import type { SharedStore } from '../../agents/transcripts/store.ts';
import { isFailure, orElse } from '../../system/errors.ts';
import { allPids, processTable, startTime, workingFolderOf } from '../../system/processes/processes.ts';
import { commandText } from '../../system/processes/table.ts';
import type { AgentProcess } from '../agent-process.ts';
import { locate } from './locate.ts';
import type { Rival } from './tie.ts';

/** The other live agents, in or out of tmux, that write to the same store. Undefined where no process is listed. */
export function rivalsOf(
  agent: AgentProcess,
  format: TranscriptFormat,
  store: SharedStore,
): Rival[] | undefined {
  const table = orElse(undefined, isFailure, processTable);
  if (!table) return undefined;
  const ofKind = allPids(table).flatMap((pid) =>
    identify(table.commandLine(pid), [agent.profile]) ? (table.info(pid) ?? []) : [],
  );
  // A launcher's child is the same agent.
  const launchers = ofKind.filter(({ parent }) => !ofKind.some(({ pid }) => pid === parent));
  return launchers.flatMap((info) => {
    if (agent.pids.includes(info.pid)) return [];
    const family = ofKind.filter(
      ({ pid, parent, group }) => pid === info.pid || (parent === info.pid && group === info.group),
    );
    const startedAt = startTime(info);
    const theirs = locate(format, {
      pid: info.pid,
      pids: family.map(({ pid }) => pid),
      argv: commandText(table, info.pid),
      title: '',
      startedAt,
      cwd: () => workingFolderOf(info.pid) ?? store.cwd,
    });
    return theirs.tie === 'shared' && theirs.root === store.root ? { cwd: theirs.cwd, startedAt } : [];
  });
}
