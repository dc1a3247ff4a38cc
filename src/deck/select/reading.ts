import { classify } from '../../agents/classify.ts';
import type { Reading } from '../../agents/reading.ts';
import type { DeckState } from '../store/state.ts';
import { memoise } from './memo.ts';

const read = memoise(classify);

/** What an agent's screen says beyond its state. */
export function readingOf({ overview }: DeckState, key: string): Reading | undefined {
  const frame = overview?.frames.get(key);
  return frame && read(frame);
}
