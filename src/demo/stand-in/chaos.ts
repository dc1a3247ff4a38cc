import { type Step, setFaults } from './model.ts';
import type { Faults } from './protocol.ts';

const CALM: Faults = { pasteLag: 0, echoLag: 0, floodReply: false, swallowEnters: 0, dropSubmitted: 0 };

const MISCHIEF: Faults[] = [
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

/** Longer than a send takes to give up, so that tidying does not hide what it left behind. */
const TIDY_AFTER_TICKS = 8;

/** Picks the faults that the coming paste will meet. The same seed gives the same run of them. */
export function stirChaos(step: Step): void {
  const { chaos } = step.faults;
  if (!chaos) return;
  // Multiplying twice spreads small, neighbouring seeds over the whole range.
  const seed = (Math.imul(chaos.seed, 1_664_525) + 1_013_904_223) >>> 0;
  const roll = (Math.imul(seed ^ (seed >>> 16), 0x85eb_ca6b) >>> 0) / 2 ** 32;
  const mischief = MISCHIEF[Math.floor((roll / chaos.rate) * MISCHIEF.length)];
  setFaults(step, { ...CALM, ...mischief, chaos: { ...chaos, seed } });
  if (mischief) step.events.push({ event: 'fault', text: JSON.stringify(mischief) });
  step.untidyFor = 0;
}

/** Plays the person who comes back to a stalled agent, so that a soak goes on. Called once a second. */
export function tidyChaos(step: Step): void {
  if (step.untidyFor === null) return;
  step.untidyFor += 1;
  step.dialog = null;
  step.view = 'live';
  step.turn &&= { ...step.turn, held: false };
  if (step.untidyFor < TIDY_AFTER_TICKS) return;
  step.box = [];
  step.untidyFor = null;
}
