import { isBoxInView } from '../../agents/pasted.ts';
import { haveSameText } from '../../system/text.ts';
import type { EvidenceEvent } from '../events.ts';
import { readCodeSource } from './read-code.ts';
import { screenSource } from './screen/screen.ts';
import type { Candidate, EvidenceSource, Finding, Scene } from './source.ts';
import { transcriptSource } from './transcript.ts';

/** The transcript holds the whole text and only what was really taken, so it overrules the screen. */
const SOURCES: EvidenceSource[] = [screenSource, transcriptSource, readCodeSource];

/** What one look means for an agent's mail: pairs of a message's id and an event, in the order to apply them. */
export function judge(scene: Scene, isAgentRunning: boolean): [string, EvidenceEvent][] {
  const { now: at, screen, candidates, transcript } = scene;
  const isBoxEmpty = screen?.reading.draft === '' && isBoxInView(screen.reading);
  const findings: Finding[] = [];
  for (const source of SOURCES) findings.push(...source(scene, findings));
  const latest = new Map(findings.filter(({ is }) => is !== 'read').map((finding) => [finding.id, finding]));

  function eventFor(candidate: Candidate): EvidenceEvent {
    const { id, text, location } = candidate;
    const finding = latest.get(id);
    if (finding?.is === 'taken')
      return { type: 'proven', at, evidence: finding.evidence, record: finding.record, isBoxEmpty };
    if (finding?.is === 'refused')
      return { type: 'refused', at, words: finding.words, record: finding.record, screen, text };
    const proven = candidates.flatMap((other) => {
      const found = latest.get(other.id);
      return found?.is === 'taken'
        ? { kind: found.evidence.kind, hasSameText: haveSameText(other, candidate) }
        : [];
    });
    const provisionalEchoTick = finding?.is === 'provisional' ? finding.since : undefined;
    const isContested = transcript.records.some(({ isOwn }) => !isOwn);
    return {
      type: 'observed',
      at,
      screen,
      text,
      isAgentRunning,
      location,
      provisionalEchoTick,
      isContested,
      proven,
    };
  }
  const reads = findings.flatMap((each): [string, EvidenceEvent][] =>
    each.is === 'read' ? [[each.id, { type: 'proven', at, evidence: each.evidence }]] : [],
  );
  return [
    ...candidates.map((candidate): [string, EvidenceEvent] => [candidate.id, eventFor(candidate)]),
    ...reads,
  ];
}
