import type { TimelineEvent } from '../message/timeline.ts';
import type { Context } from './shared/context.ts';

/** The operator's look at a message. Unlike `read`, it turns nothing green. */
export function inspect(
  { ledger: { messages } }: Context,
  id: string,
): { text: string; timeline: TimelineEvent[] } {
  return { text: messages.text(messages.get(id).body), timeline: messages.timeline(id) };
}
