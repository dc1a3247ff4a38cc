import type { Reply } from '../delivery/reply.ts';
import type { Context } from './shared/context.ts';
import { type FollowOptions, followToAnswer } from './shared/follow.ts';
import { markTurnsRead } from './shared/read-turns.ts';
import { isAskedBySender, noteGreenShown, receiptFor } from './shared/receipts.ts';
import { withAnswer } from './with-answer.ts';

/** Looks again, and returns each message's receipt with its answer. A wait lasts until all their turns have ended. */
export async function reply(context: Context, ids: string[], options: FollowOptions = {}): Promise<Reply[]> {
  const messages = await followToAnswer(context, [...new Set(ids)], options);
  noteGreenShown(
    context.ledger,
    messages.filter((message) => isAskedBySender(context, message)),
  );
  markTurnsRead(context, messages);
  return messages.map((message) => withAnswer(context, receiptFor(context, message)));
}
