import { type Observation, screenOf } from '../fleet/observation.ts';
import { isInBox } from './evidence/location.ts';
import type { Message } from './message.ts';
import { reasonOf } from './progress.ts';
import type { Store } from './sender.ts';

/** The message that an agent's box holds, where the text there is readback's own. */
export function leftoverIn(messages: Store['messages'], observation: Observation): Message | undefined {
  const { key, reading, profile } = observation;
  const [last] = reading.draft ? messages.lastTyped(key, 1) : [];
  const copy = last?.progress.copy;
  if (!copy) return undefined;
  // Unless the agent keeps sent text, a submitted message is back in the box because a person recalled it.
  const isKept = hasArrived(last) && profile.input.keepsSentText && copy.shown !== '';
  const mayBeThere = copy.tracking !== null || isKept;
  return mayBeThere && isInBox({ ...copy, text: messages.text(last.typedText) }, screenOf(observation))
    ? last
    : undefined;
}

/** What was typed has reached the agent, so a leftover of it may be cleared. */
export function hasArrived({ progress }: Message): boolean {
  const tracking = progress.copy?.tracking;
  const reason = reasonOf(progress);
  const hasPointerArrived = !tracking && (reason === 'too-long' || reason === 'no-type');
  // One that was read while it sat in the box is still tracked. Once it has left, the same text is a person's.
  return hasPointerArrived || (progress.status === 'delivered' && !tracking?.leftBox);
}
