import type { InputSettings } from '../../agents/input.ts';
import type { Reading } from '../../agents/reading.ts';
import { withoutWhitespace } from '../compare.ts';
import type { Tracking } from '../progress.ts';
import { boxHolds, entryShows, isMarker } from './box.ts';

/** Where a typed message shows while the agent has not taken it. */
export type Location = 'box' | 'queue' | 'nowhere';

/** A message that was typed, with its text. */
export interface TypedMessage {
  id: string;
  text: string;
  shown: string | null;
  tracking: Tracking | null;
}

/** Whether the box holds this message, and not a person's paste that happens to be of the same size. */
export function isInBox(
  { text, shown, tracking }: TypedMessage,
  reading: Reading,
  input: InputSettings,
): boolean {
  if (!boxHolds(reading, text, input)) return false;
  const draft = reading.draft ?? '';
  if (!isMarker(draft, input)) return true;
  return !tracking?.leftBox && (shown === null || withoutWhitespace(shown) === withoutWhitespace(draft));
}

/**
 * Places messages, given in the order of typing. Only the last one typed can be in the box. A queue is taken
 * from the front, so of two equal texts with only one entry, the later is the one still waiting.
 */
export function locate(
  messages: TypedMessage[],
  lastTypedId: string | undefined,
  reading: Reading,
  input: InputSettings,
): Location[] {
  const entries = [...reading.queue];
  return messages
    .toReversed()
    .map((message): Location => {
      const inBox = message.id === lastTypedId && isInBox(message, reading, input);
      if (inBox && !(input.keepsSentText && message.tracking?.presses)) return 'box';
      const entry = entries.findLastIndex((each) => entryShows(each, message.text, input));
      if (entry < 0 || message.shown === null) return inBox ? 'box' : 'nowhere';
      // What is left of a block of several messages belongs to the earlier ones.
      entries[entry] = withoutWhitespace(entries[entry] ?? '')
        .split(withoutWhitespace(message.text))
        .slice(0, -1)
        .join('');
      return 'queue';
    })
    .reverse();
}
