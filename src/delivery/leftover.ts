import type { Sighting } from '../fleet/sighting.ts';
import type { Message } from '../ledger/message.ts';
import type { Messages } from '../ledger/messages.ts';
import { isInBox } from './evidence/whereabouts.ts';

/** The message that an agent's box holds, where the text there is readback's own. */
export function leftoverIn(messages: Messages, { key, reading, profile }: Sighting): Message | undefined {
  const [last] = reading.draft ? messages.lastTyped(key, 1) : [];
  // Unless the agent keeps sent text, a submitted message is back in the box because a person recalled it.
  if (!last || (last.watch === null && !profile.handling.keepsSentText)) return undefined;
  return isInBox({ ...last, text: messages.text(last.wire) }, reading, profile.handling) ? last : undefined;
}
