import { haveSameText } from '../compare.ts';
import type { EvidenceEvent } from '../events.ts';
import { readCodeSource } from './read-code.ts';
import { screenSource } from './screen/screen.ts';
import type { EvidenceSource, Finding, Scene } from './source.ts';
import { transcriptSource } from './transcript.ts';

/** The transcript comes first, since it holds the whole text. The screen settles what is left. */
const SOURCES: EvidenceSource[] = [transcriptSource, screenSource, readCodeSource];

/** What one look means for an agent's mail: pairs of a message's id and an event, in the order to apply them. */
export function judge(scene: Scene, isAgentRunning: boolean): [string, EvidenceEvent][] {
  const { now: at, screen, candidates } = scene;
  const findings: Finding[] = [];
  for (const source of SOURCES) findings.push(...source(scene, findings));
  const taken = new Map(findings.flatMap((each) => (each.is === 'taken' ? [[each.id, each.evidence]] : [])));
  const provisional = new Map(
    findings.flatMap((each) => (each.is === 'provisional' ? [[each.id, each.since]] : [])),
  );

  const typed = candidates.map((candidate): [string, EvidenceEvent] => {
    const { id, location } = candidate;
    const evidence = taken.get(id);
    if (evidence) return [id, { type: 'proven', at, evidence }];
    const proven = candidates.flatMap((other) => {
      const kind = taken.get(other.id)?.kind;
      return kind ? { kind, hasSameText: haveSameText(other, candidate) } : [];
    });
    const provisionalEchoAt = provisional.get(id);
    return [id, { type: 'observed', at, screen, isAgentRunning, location, provisionalEchoAt, proven }];
  });
  const read = findings.flatMap((each): [string, EvidenceEvent][] =>
    each.is === 'read' ? [[each.id, { type: 'proven', at, evidence: each.evidence }]] : [],
  );
  return [...typed, ...read];
}
