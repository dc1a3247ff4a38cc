import { hasChips, isWithChips } from '../../agents/pasted.ts';
import type { TranscriptRecord } from '../../fleet/transcripts/tail.ts';
import { withoutInvisibles } from '../../system/text.ts';
import { mayBeSubmitted } from './location.ts';
import {
  type Candidate,
  type EvidenceInput,
  type EvidenceSource,
  type Finding,
  isNextInLine,
  repeatsOf,
} from './source.ts';

const SHORT_TEXT_CHARS = 30;
const LATE_RECORD_MS = 5000;

/**
 * Gives each new record to one message. Of several with the same text, the one that was just seen waiting comes
 * first, then one that is expected, then the latest.
 */
export const transcriptSource: EvidenceSource = (look, earlier) => {
  const { now, candidates, transcript } = look;
  if (transcript.records.length === 0) return [];
  const used = new Set<TranscriptRecord>();
  const proven = new Set<Candidate>();
  const reserved = new Set<TranscriptRecord>();
  const first = candidates.filter((each) => isNextInLine(each, candidates));
  const others = candidates.filter((each) => !first.includes(each));
  const ranked = [
    ...first,
    ...others.filter(({ expected }) => expected),
    ...others.filter(({ expected }) => !expected).reverse(),
  ];
  return ranked.flatMap((candidate): Finding[] => {
    const { id, awaited } = candidate;
    if (!mayBeSubmitted(candidate, look.screen)) return [];
    const repeats = repeatsOf(candidate, candidates).filter((each) => !proven.has(each));
    const free = transcript.records.filter(
      (record) =>
        !used.has(record) &&
        (candidate.expected || !reserved.has(record)) &&
        isNew(record, candidate) &&
        !repeats.some((repeat) => isNew(record, repeat)) &&
        isOf(record, candidate) &&
        !look.isClaimed(record),
    );
    const hasEchoed =
      awaited.hasEchoed || earlier.some((finding) => finding.id === id && finding.is !== 'read');
    // Two agents in one folder got the same text, and both drew it. So there must be two records before either
    // counts. If one is a refusal, nothing says whose.
    const areAlike = new Set(free.map(({ kind }) => kind)).size === 1;
    const mayTakeAny = hasEchoed && areAlike && free.length > look.claimsElsewhere(id);
    const record = free.find(({ isOwn }) => isOwn) ?? (mayTakeAny ? free[0] : undefined);
    if (!record) return [];
    if (record.kind === 'prompt' && isStillWaiting(candidate, look)) {
      // It may have been taken since the capture. Keep the record from older messages until the next look.
      reserved.add(record);
      return [];
    }
    used.add(record);
    const place = { path: record.path, offset: record.offset };
    if (record.kind === 'refusal') return [{ id, is: 'refused', words: record.words ?? '', record: place }];
    proven.add(candidate);
    const lines = [`${record.path}, at ${record.offset}`];
    return [{ id, is: 'taken', evidence: { kind: 'transcript', at: now, lines }, record: place }];
  });
};

function isNew(
  { path, offset, at: recordedAt, fileBornAt }: TranscriptRecord,
  { text, awaited, typedAt, lostAt }: Candidate,
): boolean {
  const at = recordedAt ?? (path in awaited.transcripts ? undefined : fileBornAt);
  // A person who types "continue" some time after ours was dropped has not delivered ours.
  if (text.length < SHORT_TEXT_CHARS && (at ?? 0) > (lostAt ?? Infinity) + LATE_RECORD_MS) return false;
  // A resumed conversation may be copied in after the mark, or into a new file. Its records keep their old times.
  return offset >= (awaited.transcripts[path] ?? 0) && (at ?? typedAt) >= typedAt;
}

function isOf({ kind, text: recorded }: TranscriptRecord, candidate: Candidate): boolean {
  const { text, shown, awaited, watch } = candidate;
  const followsOurKey = watch !== undefined && awaited.presses > 0 && candidate.isLast;
  if (kind === 'refusal' && recorded === '') return followsOurKey;
  // The refusal of a later message with the same text stays in the transcript, and is never claimed.
  if (kind === 'refusal' && !candidate.expected && !candidate.isLast) return false;
  // The draft was folded, so we don't know its text. Accept any record that follows our press in an idle agent.
  if (awaited.partlyHidden) return followsOurKey && !awaited.busyAtPress;
  return (
    withoutInvisibles(recorded) === withoutInvisibles(text) ||
    (hasChips(shown ?? '') && isWithChips(recorded, text))
  );
}

/** It still shows in the box or the queue. Under a dialog, though, a message that was taken can look queued. */
function isStillWaiting(candidate: Candidate, { screen, candidates }: EvidenceInput): boolean {
  const isOnlyOne = !candidates.some((other) => other !== candidate && other.text === candidate.text);
  return candidate.location !== 'nowhere' && !(screen?.reading.state === 'blocked' && isOnlyOne);
}
