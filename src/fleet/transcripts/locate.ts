import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import type { TranscriptLookup } from '../../agents/transcripts/format.ts';
import { orElse } from '../../errors.ts';
import { readBytes } from '../../files/lines.ts';
import { environmentOf, openFilesOf } from '../../processes/processes.ts';
import type { AgentProcess } from '../agent-process.ts';

const HEAD_BYTES = 4096;

/** The files in which this very process keeps its conversation. */
export function transcriptsOf({ profile, pid, pids }: AgentProcess): string[] {
  if (!profile.transcript) return [];
  const env = environmentOf(pid) ?? process.env;
  const lookup: TranscriptLookup = {
    pids,
    env,
    home: env.HOME ?? homedir(),
    readJson: (path) => orElse(undefined, () => JSON.parse(readFileSync(path, 'utf8'))),
    head: (path) => readBytes(path, 0, HEAD_BYTES).toString(),
    exists: existsSync,
    list: (folder) => orElse([], () => readdirSync(folder)),
    openFiles: () => openFilesOf(pids),
  };
  return [...new Set(profile.transcript.locate(lookup))];
}
