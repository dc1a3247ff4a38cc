import { classify } from '../../agents/classify.ts';
import type { Profile } from '../../agents/profile.ts';
import type { Reading } from '../../agents/reading.ts';
import type { Frame } from '../../system/ansi/frame.ts';
import type { DeckState } from '../store/state.ts';
import { memoise } from './memo.ts';

const readerFor = memoise((profiles: readonly Profile[]) =>
  memoise((frame: Frame) => classify(frame, profiles)),
);

/** The classifier's full result for an agent's screen, such as which rule matched. */
export function readingOf({ overview, profiles }: DeckState, key: string): Reading | undefined {
  const frame = overview?.frames.get(key);
  return frame && readerFor(profiles.all)(frame);
}
