import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import { parseRecord, START_UP_MS } from '../../agents/transcripts/store.ts';
import { isSystemError, orElse } from '../../system/errors.ts';
import { withoutInvisibles } from '../../system/text.ts';
import type { Prompt, RecordPlace } from '../../turns/turn.ts';
import type { Observation } from '../observation.ts';
import { headOf, storeOf, writtenAt } from '../transcripts/locate.ts';
import { logAt } from '../transcripts/log.ts';
import { ownTranscripts, tiesIn } from '../transcripts/own.ts';

/** An echo can be drawn, and seen, this long before its record is written. */
const RECORD_LAG_MS = 5000;

/** Where the turn of a prompt that no record proved begins, in a transcript that is the agent's own. */
export function findStart(
  format: TranscriptFormat,
  prompt: Prompt,
  agent: Observation,
): RecordPlace | undefined {
  return findIn(format, ownTranscripts(agent), prompt);
}

/**
 * Two agents in one folder that get the same text at once may each be proved by the other's record. Returns the
 * agent's own record, or undefined where that cannot be told.
 */
export function ownStart(
  format: TranscriptFormat,
  place: RecordPlace,
  prompt: Prompt,
  agent: Observation | undefined,
): RecordPlace | undefined {
  if (!format.isShared?.(headOf(place.path))) return place;
  const ties = agent ? tiesIn(storeOf(agent), agent) : undefined;
  if (ties?.get(place.path) === 'own') return place;
  const others = (ties ? [...ties.keys()] : filesBeside(place, prompt)).filter((path) => path !== place.path);
  const own = others.filter((path) => ties?.get(path) === 'own');
  return findIn(format, own, prompt) ?? (findIn(format, others, prompt) ? undefined : place);
}

function filesBeside({ path }: RecordPlace, { typedAt }: Prompt): string[] {
  return orElse([], isSystemError, () => readdirSync(dirname(path)))
    .map((name) => join(dirname(path), name))
    .filter((each) => each.endsWith('.jsonl') && writtenAt(each) >= (typedAt ?? 0));
}

function findIn(format: TranscriptFormat, paths: string[], prompt: Prompt): RecordPlace | undefined {
  const { readCode, typedAt, takenAt } = prompt;
  const words = withoutInvisibles(prompt.text);
  const isStart = (line: string): boolean => {
    if (readCode) return line.includes(readCode);
    const { by, text = '', at = 0 } = format.read(parseRecord(line)) ?? {};
    const isInTime =
      at >= (typedAt ?? takenAt) && at <= takenAt + (format.isLate ? START_UP_MS : RECORD_LAG_MS);
    return by === 'user' && isInTime && withoutInvisibles(text) === words;
  };
  for (const path of paths) {
    const log = logAt(format, path);
    for (const { line, start } of log.from(log.tail())) if (isStart(line)) return { path, offset: start };
  }
  return undefined;
}
