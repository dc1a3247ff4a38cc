import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import { parseRecord } from '../../agents/transcripts/store.ts';
import { withoutInvisibles } from '../../message/compare.ts';
import type { RecordPlace } from '../../message/progress.ts';
import { logAt } from './log.ts';

/** Why no turn came of the prompt recorded there, in the agent's words. Undefined where one did, or may yet. */
export function failureAfter(format: TranscriptFormat, { path, offset }: RecordPlace): string | undefined {
  let prompt: string | undefined;
  for (const { line, start } of logAt(format, path).from(offset)) {
    const entry = format.read(parseRecord(line));
    if (start === offset) prompt = entry?.text;
    if (start === offset || !entry) continue;
    // Claude runs its hook on a message as it is queued, and so may refuse a later one while ours is answered.
    const isAnothers = entry.refused && withoutInvisibles(entry.refused) !== withoutInvisibles(prompt ?? '');
    if (!isAnothers) return entry.by === 'error' || entry.by === 'hook' ? entry.text : undefined;
  }
  return undefined;
}
