import type { Message } from '../../delivery/message.ts';
import { isFinished } from '../../delivery/progress.ts';
import type { Reply } from '../../delivery/reply.ts';
import { withAnswer } from '../with-answer.ts';
import type { Context } from './context.ts';
import { receiptFor } from './receipts.ts';
import { refresh } from './refresh.ts';

/** All that another machine needs in order to mirror a message. */
interface FullReceipt extends Reply {
  releasedAt: number | null;
  /** This machine's clock, by which the other times are told. */
  now: number;
}

/** The messages with these idempotency keys. Another machine asks so about the mail that it forwarded. */
export async function lookUp(context: Context, keys: string[]): Promise<FullReceipt[]> {
  const { messages } = context.ledger;
  const find = (): Message[] => keys.flatMap((key) => messages.withKey(key));
  // With no courier here, nobody else would look.
  await refresh(
    context,
    find().filter(({ progress }) => !isFinished(progress)),
  );
  return find().map((message) => {
    const reply = withAnswer(context, receiptFor(context, message));
    return {
      ...reply,
      answer: reply.outcome === 'answered' ? (reply.answer ?? '') : null,
      releasedAt: message.progress.releasedAt ?? null,
      now: Date.now(),
    };
  });
}
