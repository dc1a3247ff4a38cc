import { haveSameText } from '../../compare.ts';
import type { Candidate, EvidenceSource, Finding } from '../source.ts';
import { awaitsRecord } from '../transcript.ts';
import { attributeEchoes } from './attribute.ts';

/** Longer than any one redraw. */
export const STEADY_MS = 150;

/** A new echo of the text in the conversation, outside the box and the queue. */
export const screenSource: EvidenceSource = (
  { screen, candidates, transcript: { records }, otherTexts },
  earlier,
) => {
  if (!screen) return [];
  const isRecorded = ({ id }: Candidate): boolean => earlier.some((finding) => finding.id === id);
  const needsRecord = (each: Candidate): boolean =>
    each.tracking.needsRecord ||
    candidates.some((other) => other !== each && isRecorded(other) && haveSameText(other, each)) ||
    (!isRecorded(each) && awaitsRecord(each, records, screen.at));
  // A message that its record has just settled still claims its echo, so that no other message gets it.
  const echoed = attributeEchoes(
    candidates.filter((each) => !needsRecord(each)),
    { ...screen, otherTexts },
  );

  return candidates.flatMap((candidate): Finding[] => {
    const { id, tracking, watch, provisionalEchoAt: since = screen.at } = candidate;
    const evidence = echoed.get(id);
    if (!evidence) return [];
    // A look in mid-redraw can miss the tag that tells a waiting message from an echo.
    if (screen.tagsQueue && tracking.busyAtPress && screen.at - since < STEADY_MS)
      return isRecorded(candidate) ? [] : [{ id, is: 'provisional', since }];
    // With both an echo and a record, the receipt shows the echo only if it was watched with no gap.
    return watch || !isRecorded(candidate) ? [{ id, is: 'taken', evidence }] : [];
  });
};
