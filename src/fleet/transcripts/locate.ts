import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { BUSY_BY_FILE, type Reading } from '../../agents/reading.ts';
import type { MachineLookup, TranscriptLocation, TranscriptLookup } from '../../agents/transcripts/format.ts';
import { isBadJson, isSystemError, orElse } from '../../system/errors.ts';
import { readBytes, writtenAt } from '../../system/files/lines.ts';
import { once } from '../../system/memo.ts';
import {
  environmentOf,
  exists,
  openFilesOf,
  startTime,
  workingFolderOf,
} from '../../system/processes/processes.ts';
import type { AgentProcess } from '../agent-process.ts';
import { queryReadOnly } from './log.ts';

const HEAD_BYTES = 4096;
/** A file's time is coarser than a process's. */
const CLOCK_SLACK_MS = 50;

/** A running agent, in a pane or not. */
interface Writer extends Pick<TranscriptLookup, 'pids' | 'argv' | 'title' | 'startedAt'> {
  pid: number;
  cwd(): string;
}

export const MACHINE: MachineLookup = {
  readJson: (path) =>
    orElse(undefined, [isSystemError, isBadJson], () => JSON.parse(readFileSync(path, 'utf8'))),
  head: headOf,
  exists: existsSync,
  writtenAt,
  list: (folder) => orElse([], isSystemError, () => readdirSync(folder)),
  openFiles: openFilesOf,
  isRunning: exists,
  query: queryReadOnly,
};

export function locationOf(agent: AgentProcess): TranscriptLocation {
  if (agent.tracked)
    return {
      kind: 'none',
      reason: 'it is tracked behind a wrapper, which hides its transcript, process and folder',
    };
  const format = agent.profile.transcript;
  return format
    ? format.locate(lookupOf(writerOf(agent)))
    : { kind: 'none', reason: 'readback knows no transcript of its kind' };
}

/** The transcripts that are, or may be, this agent's. */
export function pathsIn(location: TranscriptLocation): string[] {
  if (location.kind === 'none') return [];
  return location.kind === 'process'
    ? [...new Set(location.paths)]
    : location.sessions.map(({ path }) => path);
}

export function writerOf({ key, pid, pids, argv, pane }: AgentProcess): Writer {
  return {
    pid,
    pids,
    argv,
    title: pane.facts.pane_title ?? '',
    startedAt: startTime({ started: key.slice(key.lastIndexOf('.') + 1) }),
    cwd: () => workingFolderOf(pid) ?? pane.cwd,
  };
}

export function lookupOf({ pid, cwd: findCwd, ...rest }: Writer): TranscriptLookup {
  const env = environmentOf(pid) ?? process.env;
  const cwd = once(findCwd);
  return {
    ...rest,
    ...MACHINE,
    startedAt: rest.startedAt - CLOCK_SLACK_MS,
    now: Date.now(),
    env,
    home: env.HOME ?? homedir(),
    // Without /proc it costs a run of lsof, which most formats can do without.
    get cwd() {
      return cwd();
    },
  };
}

/** The start of a file, where a transcript says whose it is. */
export function headOf(path: string): string {
  return readBytes(path, 0, HEAD_BYTES).toString();
}

export function looksAtRest({ rule }: Pick<Reading, 'rule'>): boolean {
  return rule === 'empty-box' || rule === 'text-in-box';
}

/** Cline looks idle once a long reply has scrolled its spinner away. Its session's file still says that it runs. */
export function withStatus(reading: Reading, agent: AgentProcess): Reading {
  const { transcript } = agent.profile;
  if (!looksAtRest(reading) || !transcript?.isBusy?.(lookupOf(writerOf(agent)))) return reading;
  return { ...reading, state: 'busy', rule: BUSY_BY_FILE.status, signs: [] };
}

/** Such a reading can go out of date while the screen stays the same. */
export function isBusyByStatus({ rule }: Reading): boolean {
  return rule === BUSY_BY_FILE.status;
}
