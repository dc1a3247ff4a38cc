import type { Handling } from '../../agents/handling.ts';
import type { Reading } from '../../agents/reading.ts';
import type { Watch } from '../../ledger/message.ts';
import { boxHolds, entryShows, isMarker } from './box.ts';
import { squash } from './squash.ts';

/** Where a typed message shows while the agent has not taken it. */
export type Whereabouts = 'box' | 'queue' | 'nowhere';

/** A message that was typed, with its text. */
export interface Typed {
  id: string;
  text: string;
  shown: string | null;
  watch: Watch | null;
}

/** Whether the box holds this message, and not a person's paste that happens to be of the same size. */
export function isInBox({ text, shown, watch }: Typed, reading: Reading, handling: Handling): boolean {
  if (!boxHolds(reading, text, handling)) return false;
  const draft = reading.draft ?? '';
  if (!isMarker(draft, handling)) return true;
  return !watch?.leftBox && (shown === null || squash(shown) === squash(draft));
}

/**
 * Places messages, given in the order of typing. Only the last one typed can be in the box. A queue is taken
 * from the front, so of two look-alikes with one entry between them, the later is the one still waiting.
 */
export function locate(
  messages: Typed[],
  lastTypedId: string | undefined,
  reading: Reading,
  handling: Handling,
): Whereabouts[] {
  const entries = [...reading.queue];
  return messages
    .toReversed()
    .map((message): Whereabouts => {
      const inBox = message.id === lastTypedId && isInBox(message, reading, handling);
      if (inBox && !(handling.keepsSentText && message.watch?.presses)) return 'box';
      const entry = entries.findLastIndex((each) => entryShows(each, message.text, handling));
      if (entry < 0 || message.shown === null) return inBox ? 'box' : 'nowhere';
      // What is left of a block of several messages belongs to the earlier ones.
      entries[entry] = squash(entries[entry] ?? '')
        .split(squash(message.text))
        .slice(0, -1)
        .join('');
      return 'queue';
    })
    .reverse();
}
