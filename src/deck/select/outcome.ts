import type { Outcome } from '../../turns/turn.ts';
import type { Tone } from '../text/tone.ts';

/** None is green, which is the colour of delivery alone. */
export const OUTCOME_TONES: Record<Outcome, Tone> = {
  working: 'cyan',
  blocked: 'yellow',
  answered: 'plain',
  failed: 'red',
  interrupted: 'yellow',
  unknown: 'dim',
};
