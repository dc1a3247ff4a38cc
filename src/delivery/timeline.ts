import type { TimelineEvent } from '../ledger/messages.ts';
import { hostFor } from './address.ts';
import { keyFor } from './attempt.ts';
import type { Event } from './events.ts';
import type { Message } from './message.ts';
import { describe, describeOutcome } from './wording.ts';

/** What the timeline says of an event: each write to a pane or a link, and each change of status or reason. */
export function timelineEntry(before: Message, event: Event, after: Message): TimelineEvent | undefined {
  const entry = (kind: string, detail: string): TimelineEvent => ({ at: event.at, kind, detail });
  const { progress } = after;
  const attempt = progress.status === 'sending' ? progress.attempt : undefined;
  if (event.type === 'pasting')
    return entry('typing', `pasting into ${after.pane}, seen ${event.screen.reading.state}`);
  if (event.type === 'paste-withheld') return entry('held back', `${event.why}, and nothing was pasted`);
  if (event.type === 'pressing' && attempt)
    return entry('pressing', `the box holds the text; ${keyFor(attempt)}, press ${attempt.presses + 1}`);
  if (event.type === 'sender-died' && progress.status === 'sending')
    return entry('adopted', 'its sender died after the paste');
  if (event.type === 'turn-seen')
    return after === before ? undefined : entry(event.outcome, describeOutcome(after) ?? '');
  if (event.type === 'forwarding') return entry('forwarded', `to ${hostFor(after)}`);
  const hasMoved = progress.status !== before.progress.status || after.updatedAt !== before.updatedAt;
  return hasMoved ? entry(progress.status, describe(after)) : undefined;
}
