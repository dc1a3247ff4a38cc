import type { Reading } from '../../agents/reading.ts';
import type { Baseline, Evidence, Message, Watch } from '../../ledger/message.ts';
import type { Claimant } from './attribute.ts';
import { areTwins } from './records.ts';

const WATCH_MS = 24 * 3_600_000;

/** The first baseline stays, since it was taken before a tall draft could hide anything. */
export function withLatestBaseline(watch: Watch, baseline: Baseline): Watch {
  return { ...watch, baselines: [...watch.baselines.slice(0, 1), baseline] };
}

/** One delivery settles one message: what proved the others must never prove this one. */
export function afterOthersSettled(
  claimant: Claimant,
  settled: [Claimant, Evidence][],
  screen: Baseline | undefined,
): Watch {
  const twins = settled.filter(([other]) => areTwins(other, claimant));
  const watch = screen ? withLatestBaseline(claimant.watch, screen) : claimant.watch;
  return {
    ...watch,
    recordsSpent: watch.recordsSpent + twins.length,
    needsRecord: watch.needsRecord || twins.some(([, { kind }]) => kind === 'transcript'),
  };
}

/** What a look adds to the record of a message that nobody is sending. */
export function notesFrom(
  { watch, where, shown }: Claimant,
  { draft }: Reading,
  at: number,
): Partial<Message> | undefined {
  if (at - (watch.baselines[0]?.at ?? at) > WATCH_MS) return { watch: null };
  if (where === 'box' && shown === null) return { shown: draft };
  if (draft === '' && shown !== null && !watch.leftBox) return { watch: { ...watch, leftBox: true } };
  return undefined;
}
