import type { Event } from './events.ts';
import type { Message } from './message.ts';
import type { EventOf, Reducers } from './reduce/change.ts';
import { observed, proven, refused } from './reduce/evidence.ts';
import { HOST_REDUCERS } from './reduce/host.ts';
import { OPERATOR_REDUCERS } from './reduce/operator.ts';
import { SEND_REDUCERS } from './reduce/send.ts';
import { WORK_REDUCERS } from './reduce/work.ts';

const EVIDENCE_REDUCERS = { proven, observed, refused };
const REDUCERS: Reducers<Event> = {
  ...SEND_REDUCERS,
  ...EVIDENCE_REDUCERS,
  ...WORK_REDUCERS,
  ...OPERATOR_REDUCERS,
  ...HOST_REDUCERS,
};

/** The one way in which a message changes. An event that no longer applies returns the message as it is. */
export function reduce<Type extends Event['type']>(
  message: Message,
  event: EventOf<Type> & { type: Type },
): Message {
  return REDUCERS[event.type](message, event);
}
