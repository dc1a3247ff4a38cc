import { fingerprintOf, haveSameText, withoutWhitespace } from '../compare.ts';
import type { Tracking } from '../progress.ts';
import type { Candidate, EvidenceSource, Finding, TranscriptRecord } from './source.ts';

const RECORD_LAG_MS = 1500;

/**
 * Gives each new record to one message. Of several with the same text, the one that was just seen waiting comes
 * first, then one that is expected, then the latest.
 */
export const transcriptSource: EvidenceSource = ({ now, screen, candidates, transcript: { records } }) => {
  if (records.length === 0) return [];
  // Under a dialog, a message that was taken can look as if it were still queued.
  const isQueueDoubtful = screen?.reading.state === 'blocked';
  const used = new Set<TranscriptRecord>();
  const ranked = [
    ...candidates.filter(({ watch }) => watch),
    ...candidates.filter(({ watch, expected }) => !watch && expected),
    ...candidates.filter(({ watch, expected }) => !watch && !expected).reverse(),
  ];
  return ranked.flatMap((candidate): Finding[] => {
    const { id, location, tracking } = candidate;
    const hasRival = candidates.some((other) => other !== candidate && haveSameText(other, candidate));
    if (location !== 'nowhere' && (hasRival || !isQueueDoubtful)) return [];
    const record = recordsFor(candidate, records)
      .slice(tracking.recordsSpent)
      .find((each) => !used.has(each));
    if (!record) return [];
    used.add(record);
    const lines = [`${record.path}, at byte ${record.offset}`];
    return [{ id, is: 'taken', evidence: { kind: 'transcript', at: now, lines } }];
  });
};

/**
 * A box that showed only the end of a text, and an echo that does too, would hide a lost start. So the record
 * gets a moment to appear, and a record of other words overrules the screen.
 */
export function awaitsRecord(
  { text, shown, tracking, watch }: Candidate,
  records: TranscriptRecord[],
  at: number,
): boolean {
  const [whole, seen] = [withoutWhitespace(text), withoutWhitespace(shown ?? '')];
  if (Object.keys(tracking.transcripts).length === 0 || seen === whole || !whole.endsWith(seen)) return false;
  return (
    at - (watch?.seenAt ?? 0) < RECORD_LAG_MS || records.some((record) => isAfterPaste(record, tracking))
  );
}

function recordsFor({ text, tracking, watch }: Candidate, records: TranscriptRecord[]): TranscriptRecord[] {
  const fresh = records.filter((record) => isAfterPaste(record, tracking));
  // The draft was folded, so we don't know its text. Accept any record that follows our press in an idle agent.
  if (tracking.partlyHidden) return watch && tracking.presses > 0 && !tracking.busyAtPress ? fresh : [];
  const fingerprint = fingerprintOf(text);
  return fresh.filter((record) => fingerprintOf(record.text) === fingerprint);
}

function isAfterPaste({ path, offset, at }: TranscriptRecord, { baselines, transcripts }: Tracking): boolean {
  const typedAt = baselines[0]?.at ?? Infinity;
  return offset >= (transcripts[path] ?? 0) && (at ?? typedAt) >= typedAt;
}
