import type { Reading } from '../../agents/reading.ts';
import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import type { Turn } from '../../turns/turn.ts';
import { failure } from './activity.ts';
import type { RecordedTurn } from './recorded.ts';

/** How the records end a turn, if the agent adds nothing. `reading` is the screen, while it shows this turn. */
export function recordedEnd(
  format: TranscriptFormat,
  turn: RecordedTurn,
  reading: Reading | undefined,
): Turn | undefined {
  const { end, words } = turn;
  const since = end?.at ?? turn.lastAt ?? null;
  if (end?.outcome === 'failed') return failure(end.words, since, reading);
  if (end && end.outcome !== 'answered') return { outcome: end.outcome, detail: end.words || null, since };
  if (!end && (format.marksAnswers || !words)) return undefined;
  return { outcome: 'answered', detail: null, since, answer: { text: words, source: 'transcript' } };
}

/** For a turn that is over. In a transcript that is written after each turn, no answer means that it was cut. */
export function unansweredEnd({ isLate }: TranscriptFormat, { lastAt }: RecordedTurn): Turn | undefined {
  return isLate ? { outcome: 'interrupted', detail: null, since: lastAt ?? null } : undefined;
}
