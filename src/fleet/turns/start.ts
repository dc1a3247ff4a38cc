import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { TranscriptEvent } from '../../agents/transcripts/events.ts';
import { START_UP_MS, type TranscriptFormat } from '../../agents/transcripts/format.ts';
import { isSystemError, orElse } from '../../system/errors.ts';
import { writtenAt } from '../../system/files/lines.ts';
import { withoutInvisibles } from '../../system/text.ts';
import { argumentsOf, type Prompt, type RecordPlace } from '../../turns/turn.ts';
import type { Observation } from '../observation.ts';
import { headOf, locationOf } from '../transcripts/locate.ts';
import { ownersIn } from '../transcripts/own.ts';
import { Transcript } from '../transcripts/read.ts';

/** An echo can be drawn, and seen, this long before its record is written. */
export const RECORD_LAG_MS = 5000;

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
  const owners = agent ? ownersIn(locationOf(agent), agent) : undefined;
  if (owners?.get(place.path) === 'own') return place;
  const others = (owners ? [...owners.keys()] : filesBeside(place, prompt)).filter(
    (path) => path !== place.path,
  );
  const own = others.filter((path) => owners?.get(path) === 'own');
  return findStart(format, own, prompt) ?? (findStart(format, others, prompt) ? undefined : place);
}

function filesBeside({ path }: RecordPlace, { typedAt }: Prompt): string[] {
  return orElse([], isSystemError, () => readdirSync(dirname(path)))
    .map((name) => join(dirname(path), name))
    .filter((each) => each.endsWith('.jsonl') && writtenAt(each) >= (typedAt ?? 0));
}

/** Where the turn of a prompt begins, in the first of these transcripts that holds it: near its end, or after `from`. */
export function findStart(
  format: TranscriptFormat,
  paths: string[],
  prompt: Prompt,
  from?: number,
): RecordPlace | undefined {
  const { readCode, typedAt, takenAt } = prompt;
  // oh-my-pi records `/goal` without the command.
  const forms = [prompt.text, argumentsOf(prompt.text) ?? prompt.text].map(withoutInvisibles);
  const latest = takenAt + (format.isLate ? START_UP_MS : RECORD_LAG_MS);
  const isOurs = ({ at = 0, ...event }: TranscriptEvent): boolean =>
    event.is === 'prompt' &&
    at >= (typedAt ?? takenAt) &&
    at <= latest &&
    forms.includes(withoutInvisibles(event.text));
  for (const path of paths) {
    const transcript = new Transcript(format, path);
    const newRecords = transcript.follow(from ?? transcript.log.tail());
    for (const { line, events, start } of newRecords())
      if (readCode ? line.includes(readCode) : events.some(isOurs)) return { path, offset: start };
  }
  return undefined;
}
