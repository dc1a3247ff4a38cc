import { classify } from '../../agents/classify.ts';
import type { Reading } from '../../agents/reading.ts';
import type { DeckState } from '../store/state.ts';
import { memoise } from './memo.ts';

const read = memoise(classify);

/** The classifier's full result for an agent's screen, such as which rule matched. */
export function readingOf({ overview }: DeckState, key: string): Reading | undefined {
  const frame = overview?.frames.get(key);
  return frame && read(frame);
}
