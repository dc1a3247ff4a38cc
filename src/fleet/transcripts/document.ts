import { readFileSync, statSync } from 'node:fs';
import { valueAt } from '../../agents/transcripts/format.ts';
import { isBadJson, isSystemError, orElse } from '../../system/errors.ts';

const KEPT_FILES = 16;

/** The agent writes the whole file anew each time, so it is parsed once for each version. */
const parsed = new Map<string, { version: string; lines: string[] }>();

/** The records that a JSON document lists in `field`, each as JSON. A half-written file gives its last whole version. */
export function recordsIn(path: string, field: string): string[] {
  const known = parsed.get(path);
  return orElse(known?.lines ?? [], [isSystemError, isBadJson], () => {
    const { mtimeMs, size } = statSync(path);
    const version = `${mtimeMs} ${size}`;
    if (known?.version === version) return known.lines;
    const records = valueAt(JSON.parse(readFileSync(path, 'utf8')), field);
    const lines = Array.isArray(records) ? records.map((record) => JSON.stringify(record)) : [];
    parsed.delete(path);
    parsed.set(path, { version, lines });
    for (const oldest of [...parsed.keys()].slice(0, -KEPT_FILES)) parsed.delete(oldest);
    return lines;
  });
}
