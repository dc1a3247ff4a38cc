import { type Step, setFaults } from './model.ts';
import type { Faults } from './protocol.ts';

const NO_FAULTS: Faults = { pasteLag: 0, echoLag: 0, floodReply: false, swallowEnters: 0, dropSubmitted: 0 };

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

/** Longer than a send takes to give up, so that the reset does not hide what it left behind. */
const RESET_AFTER_TICKS = 8;

/** Picks the faults that the coming paste will meet. The same seed gives the same run of them. */
export function pickRandomFaults(step: Step): void {
  const { chaos } = step.faults;
  if (!chaos) return;
  // Multiplying twice spreads small, neighbouring seeds over the whole range.
  const seed = (Math.imul(chaos.seed, 1_664_525) + 1_013_904_223) >>> 0;
  const roll = (Math.imul(seed ^ (seed >>> 16), 0x85eb_ca6b) >>> 0) / 2 ** 32;
  const faults = RANDOM_FAULTS[Math.floor((roll / chaos.rate) * RANDOM_FAULTS.length)];
  setFaults(step, { ...NO_FAULTS, ...faults, chaos: { ...chaos, seed } });
  if (faults) step.events.push({ event: 'fault', text: JSON.stringify(faults) });
  step.ticksSincePaste = 0;
}

/** Closes the dialog, scrolls back and at last empties the box, so that a soak goes on. Called once a second. */
export function undoRandomFaults(step: Step): void {
  if (step.ticksSincePaste === null) return;
  step.ticksSincePaste += 1;
  step.dialog = null;
  step.view = 'live';
  step.turn &&= { ...step.turn, held: false };
  if (step.ticksSincePaste < RESET_AFTER_TICKS) return;
  step.box = [];
  step.ticksSincePaste = null;
}
