import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import type { Site } from '../agents/transcripts/shape.ts';
import { orElse } from '../errors.ts';
import { readBytes } from '../files/lines.ts';
import { environmentOf, openFilesOf } from '../processes/processes.ts';
import type { Occupant } from './occupant.ts';

const HEAD_BYTES = 4096;

/** The files in which this very process keeps its conversation. */
export function transcriptsOf({ profile, pid, pids }: Occupant): string[] {
  if (!profile.transcript) return [];
  const env = environmentOf(pid) ?? process.env;
  const site: Site = {
    pids,
    env,
    home: env.HOME ?? homedir(),
    readJson: (path) => orElse(undefined, () => JSON.parse(readFileSync(path, 'utf8'))),
    head: (path) => readBytes(path, 0, HEAD_BYTES).toString(),
    exists: existsSync,
    list: (folder) => orElse([], () => readdirSync(folder)),
    openFiles: () => openFilesOf(pids),
  };
  return [...new Set(profile.transcript.locate(site))];
}
