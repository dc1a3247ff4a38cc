import { join, resolve } from 'node:path';
import type { TranscriptEvent } from './events.ts';
import { listAt, parseRecord } from './record.ts';

/** Where an agent keeps its transcript, and how to read it. */
export interface TranscriptFormat {
  locate(agent: TranscriptLookup): TranscriptLocation;
  /** Turns records into events, oldest first. It may remember earlier records, so each pass makes its own. */
  decoder(): (record: unknown) => TranscriptEvent[];
  /** Whether a record with no events is of a known kind, which may repeat a prompt and proves nothing. */
  knows(record: unknown): boolean;
  /** Whether a transcript that begins so is in a shared location, where nothing names its writer. */
  isShared?(head: string): boolean;
  /** Messages that waited together are taken as one prompt, with a blank line between them. */
  joinsQueue?: boolean;
  /**
   * For a transcript in SQLite, whose path is `FILE#SESSION`: a query for the records of session `?1`.
   * Its columns are `line` (JSON), `position`, and `isSettled`, which is false while the record may yet change.
   */
  rows?(session: string): string;
  /** For a transcript that is one JSON document: the field that lists its records. */
  records?: string | undefined;
  /** A prompt is recorded only once its turn is over, which is too late to prove a delivery. */
  isLate?: boolean | undefined;
  /** Whether a live status file says that a turn is running. */
  isBusy?: ((agent: TranscriptLookup) => boolean) | undefined;
  /** What such a file says of a turn that is open in the transcript: `idle` where it was dropped with no record. */
  statusOf?(agent: TranscriptLookup): 'busy' | 'idle' | undefined;
  /** A turn can end with no record, so one that is open in the transcript may be over. */
  mayLackEnds?: boolean;
  /** The processes that run this transcript's turns and tools, where they may be outside its pane and outlive it. */
  daemonsOf?(path: string, machine: MachineLookup): number[];
  /** A transcript can be moved, under the same name, to a folder beside its own. */
  mayMove?: boolean;
  /** Whether this first prompt of a new transcript carries on the turn that is open in the one at `path`. */
  carriesOn?(record: unknown, path: string): boolean;
}

/** What may be asked about one running agent in order to find its transcript. Failures give empty answers. */
export interface TranscriptLookup extends MachineLookup {
  /** The agent's process and those below it. Two agents often share a folder, but never a process. */
  pids: number[];
  /** Their command lines, one a line. */
  argv: string;
  env: NodeJS.ProcessEnv;
  home: string;
  cwd: string;
  /** Its pane's title. */
  title: string;
  /** No later than the start of its process. */
  startedAt: number;
  now: number;
}

export interface MachineLookup {
  readJson(path: string): unknown;
  /** The first few kilobytes of a file. */
  head(path: string): string;
  exists(path: string): boolean;
  writtenAt(path: string): number;
  list(folder: string): string[];
  openFiles(pids: number[]): string[];
  isRunning(pid: number): boolean;
  /** Rows from an SQLite file. Undefined where it is locked, or lacks the tables. */
  query<Columns>(file: string, sql: string, ...values: (string | number)[]): Columns[] | undefined;
}

/** Where one agent's conversation is kept, and what shows that it is that agent's. */
export type TranscriptLocation = OwnFiles | SharedLocation | NoLocation;

/** A pid or an open file names the transcripts. */
interface OwnFiles {
  kind: 'process';
  /** One may not exist until the first message. */
  paths: string[];
  /** A hook may refuse the first message after its echo is drawn, and then no file comes of it. */
  hasPromptHook?: boolean;
}

/** Every agent of the kind under one home writes here, and nothing names the writer. */
export interface SharedLocation {
  kind: 'shared';
  root: string;
  /** The folder that this agent's sessions have. */
  cwd: string;
  /** Those that were written since this agent started. */
  sessions: Session[];
  /** The agent may run with saving off, and give no sign of that. */
  isOptional?: boolean;
  /** The agent opens a session with its first message, and not as it starts. */
  opensLate?: boolean;
}

export interface NoLocation {
  kind: 'none';
  /** Why the screen is the only witness. */
  reason: string;
}

export interface Session {
  path: string;
  cwd: string;
  openedAt: number | undefined;
  /** Whether the pane's title is this session's. Undefined where the title names none. */
  hasTitle?: boolean | undefined;
}

/** An agent that opens a session as it starts has done so by then. */
export const START_UP_MS = 60_000;

export const NOT_FOUND: NoLocation = { kind: 'none', reason: 'no transcript of it was found' };
export const SAVING_OFF: NoLocation = { kind: 'none', reason: 'its session saving is off' };
export const UNREADABLE: NoLocation = {
  kind: 'none',
  reason: 'its store is locked, or in an unknown format',
};

/** A folder from a variable or a setting, which may be relative or start with `~`. Undefined where it is not set. */
export function folderFrom(agent: TranscriptLookup, setting: string | undefined): string | undefined {
  return setting ? resolve(agent.cwd, setting.replace(/^~(?=\/|$)/, agent.home)) : undefined;
}

/** The JSONL files in a folder that were written since the agent started, each with its first record. */
export function recentFiles(agent: TranscriptLookup, folder: string): { path: string; header: unknown }[] {
  return agent
    .list(folder)
    .map((name) => join(folder, name))
    .filter((path) => path.endsWith('.jsonl') && agent.writtenAt(path) >= agent.startedAt)
    .map((path) => ({ path, header: parseRecord(agent.head(path).split('\n')[0] ?? '') }));
}

/** `expected`, unless the file turns up under another of the folders in `parent`: a long path is shortened. */
export function findUnder(agent: MachineLookup, parent: string, expected: string, file: string): string {
  const path = join(parent, expected, file);
  if (agent.exists(path)) return path;
  const others = agent.list(parent).map((folder) => join(parent, folder, file));
  return others.find(agent.exists) ?? path;
}

export function hasPromptHook(settings: unknown[]): boolean {
  return settings.some((each) => listAt(each, 'hooks.UserPromptSubmit').length > 0);
}
