import { boxHolds, entryShows, isBoxInView, isMarker } from '../../agents/pasted.ts';
import type { Screen } from '../../agents/reading.ts';
import { type Observation, screenOf } from '../../fleet/observation.ts';
import { withoutWhitespace } from '../../system/text.ts';
import type { Message } from '../message.ts';
import type { Messages } from '../messages.ts';
import type { AwaitedEvidence, Location } from '../paste.ts';
import { reasonOf } from '../progress.ts';

/** Covers our own wait for the paste, and that of whoever finds a sender that died in it. */
const OWN_MARKER_MS = 15_000;

/** A message that was typed, with its text. */
export interface TypedMessage {
  id: string;
  text: string;
  shown: string | null;
  awaited: AwaitedEvidence | null;
  wasPressed: boolean;
  /** Nothing has been typed into that agent since. */
  isLast: boolean;
}

/** Whether the box holds this very paste, and not a person's recall of it, or their paste of the same size. */
function isInBox(
  { text, shown, awaited }: Pick<TypedMessage, 'text' | 'shown' | 'awaited'>,
  screen: Screen,
): boolean {
  const draft = screen.reading.draft ?? '';
  if (!draft || awaited?.leftBox) return false;
  if (shown !== null && withoutWhitespace(shown) === withoutWhitespace(draft)) return true;
  if (!boxHolds(screen, text)) return false;
  if (!isMarker(draft, screen.input)) return true;
  return (
    shown === null &&
    awaited !== null &&
    screen.tick - (awaited.refusedTick ?? awaited.pastedTick) <= OWN_MARKER_MS
  );
}

/** Evidence counts only after something that could have submitted this paste: our key, or its going from the box. */
export function mayBeSubmitted(
  { shown, awaited, location, wasPressed }: TypedMessage & { location: Location },
  screen: Screen | undefined,
): boolean {
  if (wasPressed || awaited?.refusedTick !== undefined) return true;
  const hasGone =
    awaited?.leftBox || (screen !== undefined && isBoxInView(screen.reading) && location !== 'box');
  return shown !== null && hasGone;
}

/**
 * Places messages, given in the order of typing. Only the last one typed can be in the box. A queue is taken
 * from the front, so of two equal texts with only one entry, the later is the one still waiting.
 */
export function locate(messages: TypedMessage[], screen: Screen): Location[] {
  const { reading, input } = screen;
  const entries = [...reading.queue];
  return messages
    .toReversed()
    .map((message): Location => {
      const inBox = message.isLast && isInBox(message, screen);
      if (inBox && !(input.keepsSentText && message.wasPressed)) return 'box';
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

/** The message that an agent's box holds, where the text there is readback's own. */
export function leftoverIn(messages: Messages, observation: Observation): Message | undefined {
  const { key, reading, profile } = observation;
  const [last] = reading.draft ? messages.lastTyped(key, 1) : [];
  const paste = last?.progress.paste;
  if (!paste) return undefined;
  // Unless the agent keeps sent text, a submitted message is back in the box because a person recalled it.
  const isKept = hasArrived(last) && profile.input.keepsSentText && paste.shown !== '';
  const mayBeThere = paste.awaited !== null || isKept;
  return mayBeThere && isInBox({ ...paste, text: messages.text(last.typedText) }, screenOf(observation))
    ? last
    : undefined;
}

/** What was typed has reached the agent, so a leftover of it may be cleared. */
export function hasArrived({ progress }: Message): boolean {
  const awaited = progress.paste?.awaited;
  const reason = reasonOf(progress);
  const hasPointerArrived = !awaited && (reason === 'too-long' || reason === 'no-type');
  // The agent can `read` a message that is stuck in its box. Once that text has left, the same text is a person's.
  return hasPointerArrived || (progress.status === 'delivered' && !awaited?.leftBox);
}
