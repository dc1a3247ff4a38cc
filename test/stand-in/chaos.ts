import type { Faults } from './protocol.ts';

export const NO_FAULTS: Faults = {
  pasteLag: 0,
  echoLag: 0,
  floodReply: false,
  swallowEnters: 0,
  dropSubmitted: 0,
};

const RANDOM_FAULTS: Faults[] = [
  { swallowEnters: 1 },
  { swallowEnters: 3 },
  { pasteLag: 400 },
  { echoLag: 400 },
  { dropSubmitted: 1 },
  { dropQueued: 1, onNextPaste: 'busy' },
  { losePasteStart: 5 },
  { floodReply: true },
  { onNextPaste: 'dialog' },
  { onNextPaste: 'scroll' },
  { onNextPaste: 'busy' },
  { onNextPaste: 'wipe' },
  { onNextPaste: { type: ' and a person types' } },
];

/** The faults that the coming paste meets, if any, and the seed for the next. The same seed gives the same run. */
export function rollFaults(chaos: { seed: number; rate: number }): { faults?: Faults; seed: number } {
  // Multiplying twice spreads small, neighbouring seeds over the whole range.
  const seed = (Math.imul(chaos.seed, 1_664_525) + 1_013_904_223) >>> 0;
  const roll = (Math.imul(seed ^ (seed >>> 16), 0x85eb_ca6b) >>> 0) / 2 ** 32;
  return { faults: RANDOM_FAULTS[Math.floor((roll / chaos.rate) * RANDOM_FAULTS.length)], seed };
}
