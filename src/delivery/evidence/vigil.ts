import type { Baseline } from '../../ledger/message.ts';
import type { Whereabouts } from './whereabouts.ts';

/** A longer pause between looks is a gap in watching. */
const GAP_MS = 3000;
/** A message unseen for longer than this may be long gone, and an echo like it someone else's. */
const TRAIL_MS = 10_000;
/** An agent may draw the echo a frame before it empties the queue, so the baseline in use lags by this much. */
const LAG_MS = 1000;

/** One process's unbroken watch on one message. It is kept in memory: a new process starts after a gap. */
export interface Vigil {
  size: string;
  lookedAt: number;
  seenAt: number;
  seenIn: Exclude<Whereabouts, 'nowhere'>;
  /** Two screens on which the message was still waiting, the older first. */
  baselines: [Baseline, Baseline];
}

export function isUnbroken(vigil: Vigil | undefined, at: number, size: string): vigil is Vigil {
  return (
    vigil !== undefined &&
    vigil.size === size &&
    at - vigil.lookedAt <= GAP_MS &&
    at - vigil.seenAt <= TRAIL_MS
  );
}

/** The vigil after one more look. Seeing the message wait starts one; a gap or a resize ends it. */
export function keepVigil(
  vigil: Vigil | undefined,
  where: Whereabouts,
  screen: Baseline,
  size: string,
): Vigil | undefined {
  const { at } = screen;
  const kept = isUnbroken(vigil, at, size) ? vigil : undefined;
  if (where === 'nowhere') return kept && { ...kept, lookedAt: at };
  const [older, newer] = kept?.baselines ?? [screen, screen];
  const baselines: Vigil['baselines'] = at - newer.at >= LAG_MS ? [newer, screen] : [older, newer];
  return { size, lookedAt: at, seenAt: at, seenIn: where, baselines };
}
