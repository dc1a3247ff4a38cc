import { answerOf } from '../delivery/progress.ts';
import type { TimelineEvent } from '../ledger/messages.ts';
import type { Context } from './shared/context.ts';

/** The operator's look at a message. Unlike `read`, it turns nothing green. */
export function inspect(
  { ledger: { messages } }: Context,
  id: string,
): { text: string; timeline: TimelineEvent[]; answer?: string } {
  const { body, progress } = messages.get(id);
  const stored = answerOf(progress);
  return {
    text: messages.text(body),
    timeline: messages.timeline(id),
    ...(stored && { answer: messages.text(stored.digest) }),
  };
}
