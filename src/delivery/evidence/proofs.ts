import type { Evidence } from '../../ledger/message.ts';
import { attributeEchoes, type Claimant, type Scene } from './attribute.ts';
import { areTwins, attributeRecords, awaitsRecord, type TranscriptRecord } from './records.ts';

/** Longer than any one redraw. */
export const STEADY_MS = 150;

export interface Proofs {
  proven: Map<string, Evidence>;
  /** The messages whose echo shows and has yet to stand, with the time at which each was first seen. */
  glimpsed: Map<string, number>;
}

/**
 * What one look proves. The transcript speaks first, since it holds the whole text, and the screen settles what is
 * left. There is no `scene` once the agent has gone.
 */
export function findProofs(
  claimants: Claimant[],
  records: TranscriptRecord[],
  scene: Scene | undefined,
  now: number,
): Proofs {
  const queueIsDoubtful = scene?.reading.state === 'blocked';
  const recorded = attributeRecords(claimants, records, { at: now, queueIsDoubtful });
  const proofs: Proofs = { proven: new Map(recorded), glimpsed: new Map() };
  if (!scene) return proofs;

  // Those just settled stay in the running, so that their echoes go to nobody else.
  const needsRecord = (each: Claimant): boolean =>
    each.watch.needsRecord ||
    claimants.some((other) => other !== each && recorded.has(other.id) && areTwins(other, each)) ||
    (!recorded.has(each.id) && awaitsRecord(each, records, scene.at));
  const echoed = attributeEchoes(
    claimants.filter((each) => !needsRecord(each)),
    scene,
  );

  for (const { id, watch, vigil, glimpsedAt = scene.at } of claimants) {
    const echo = echoed.get(id);
    if (!echo) continue;
    // A look in mid-redraw can miss the tag that tells a waiting message from an echo.
    if (scene.tagsQueue && watch.busyAtPress && scene.at - glimpsedAt < STEADY_MS) {
      if (!recorded.has(id)) proofs.glimpsed.set(id, glimpsedAt);
    } else if (vigil || !recorded.has(id)) {
      // Where both speak, the receipt shows the screen if that was watched throughout, and else the record.
      proofs.proven.set(id, echo);
    }
  }
  return proofs;
}
