import type { Screen } from '../agents/reading.ts';
import type { Tick } from '../system/clock.ts';
import type { Baseline } from './baseline.ts';
import type { Location } from './evidence/location.ts';

/** A longer pause between looks is a gap in watching. */
const GAP_MS = 3000;
/** A message unseen for longer than this may be long gone, and an echo like it someone else's. */
const UNSEEN_MS = 10_000;
/** An agent may draw the echo a frame before it empties the queue, so the baseline in use lags by this much. */
const LAG_MS = 1000;

/** One process has looked at the pane with no gap and no resize, ever since it saw the message waiting there. */
export interface ContinuousWatch {
  size: string;
  lookedAt: Tick;
  seenAt: Tick;
  seenIn: Exclude<Location, 'nowhere'>;
  /** Two screens on which the message was still waiting, the older first. */
  baselines: [Baseline, Baseline];
}

export function baselineOf({ tick, reading }: Pick<Screen, 'tick' | 'reading'>): Baseline {
  return { tick, rows: reading.history };
}

export function startWatch(screen: Screen, seenIn: ContinuousWatch['seenIn'] = 'box'): ContinuousWatch {
  const baseline = baselineOf(screen);
  return {
    size: screen.size,
    lookedAt: screen.tick,
    seenAt: screen.tick,
    seenIn,
    baselines: [baseline, baseline],
  };
}

/** The watch, unless a gap or a resize lies between its last look and this screen. */
export function unbroken(
  watch: ContinuousWatch | undefined,
  { tick, size }: Screen,
): ContinuousWatch | undefined {
  return watch?.size === size && tick - watch.lookedAt <= GAP_MS && tick - watch.seenAt <= UNSEEN_MS
    ? watch
    : undefined;
}

/** The watch after one more look. Seeing the message in the box or the queue starts one. */
export function extendWatch(
  watch: ContinuousWatch | undefined,
  location: Location,
  screen: Screen,
): ContinuousWatch | undefined {
  const kept = unbroken(watch, screen);
  if (location === 'nowhere') return kept && { ...kept, lookedAt: screen.tick };
  const started = startWatch(screen, location);
  if (!kept) return started;
  const [, newer] = kept.baselines;
  return {
    ...started,
    baselines: screen.tick - newer.tick >= LAG_MS ? [newer, baselineOf(screen)] : kept.baselines,
  };
}
