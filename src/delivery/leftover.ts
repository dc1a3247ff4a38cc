import type { Sighting } from '../fleet/sighting.ts';
import type { Message } from '../ledger/message.ts';
import type { Messages } from '../ledger/messages.ts';
import { isInBox } from './evidence/whereabouts.ts';

/** The message that an agent's box holds, where the text there is readback's own. */
export function leftoverIn(messages: Messages, { key, reading, profile }: Sighting): Message | undefined {
  const [last] = reading.draft ? messages.lastTyped(key, 1) : [];
  if (!last) return undefined;
  // Unless the agent keeps sent text, a submitted message is back in the box because a person recalled it.
  const mayBeThere = last.watch !== null || (isSpent(last) && profile.handling.keepsSentText);
  return mayBeThere && isInBox({ ...last, text: messages.text(last.wire) }, reading, profile.handling)
    ? last
    : undefined;
}

/** Its typed text has done its work, so that a leftover of it may be cleared. */
export function isSpent({ evidence, watch, reason }: Message): boolean {
  const pointerArrived = watch === null && (reason === 'too-long' || reason === 'no-type');
  // One that was read while it sat in the box is still watched. Once it has left, the same text is a person's.
  return pointerArrived || (evidence !== null && !watch?.leftBox);
}
