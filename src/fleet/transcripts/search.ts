import { readdirSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { SavedFile } from '../../agents/learning/recording.ts';
import type { TranscriptLookup } from '../../agents/transcripts/format.ts';
import { isSystemError, orElse } from '../../system/errors.ts';
import { lengthOf, readBytes } from '../../system/files/lines.ts';

const SEARCH_MS = 5000;
const END_BYTES = 2 * 1024 * 1024;

/**
 * The JSON files that were written since `since` and hold this word. A home can be too large to search, so folders
 * come first that have the program's name in their path, or that have changed since the agent started.
 */
export function filesWith(
  word: string,
  since: number,
  program: string,
  agent: TranscriptLookup,
): SavedFile[] {
  const open = agent.openFiles(agent.pids).filter(isAbsolute);
  const named = Object.values(agent.env).filter((value = '') => isAbsolute(value) && value !== '/');
  const [likely, others] = [[agent.home, agent.cwd], named.map(String)];
  const paths = new Set([...open, ...likely, ...others]);
  const written = open.filter((path) => agent.writtenAt(path) >= since);
  const deadline = performance.now() + SEARCH_MS;
  for (
    let folder = likely.shift();
    folder && performance.now() < deadline;
    folder = likely.shift() ?? others.shift()
  )
    for (const entry of orElse([], isSystemError, () => readdirSync(folder, { withFileTypes: true }))) {
      const path = join(folder, entry.name);
      if (paths.has(path) || /^(node_modules|\.git)$/.test(entry.name)) continue;
      paths.add(path);
      const at = agent.writtenAt(path);
      if (entry.isDirectory()) (at >= agent.startedAt || path.includes(program) ? likely : others).push(path);
      else if (at >= since) written.push(path);
    }
  return [...new Set(written)].flatMap((path) => {
    const head = orElse(false, isSystemError, () => statSync(path).isFile()) ? agent.head(path) : '';
    const from = Math.max(lengthOf(path) - END_BYTES, 0);
    const end = head.startsWith('{') ? readBytes(path, from, END_BYTES).toString() : '';
    const text = from > 0 ? `${head.split('\n')[0]}\n${end}` : end;
    return end.includes(word) ? { path, text, isOpen: open.includes(path) } : [];
  });
}
