import type { Message } from '../../message/message.ts';
import type { Receipt } from '../../message/receipt.ts';
import { type Answer, isUnderWay } from '../../message/turn.ts';
import type { Context } from './context.ts';
import { receiptFor } from './receipts.ts';
import { refresh } from './refresh.ts';

/** All that another machine needs in order to mirror a message. */
interface FullReceipt extends Receipt {
  answer: string | null;
  answerSource: Answer['source'] | null;
  answerCut: boolean;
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
    find().filter(({ progress }) => progress.status !== 'delivered' || isUnderWay(progress.outcome)),
  );
  return find().map((message) => {
    const { progress } = message;
    const answer = progress.status === 'delivered' ? progress.answer : null;
    const isAnswered = progress.status === 'delivered' && progress.outcome === 'answered';
    return {
      ...receiptFor(context, message),
      answer: isAnswered ? messages.text(answer?.digest ?? '') : null,
      answerSource: answer?.source ?? null,
      answerCut: answer?.isCut ?? false,
      releasedAt: progress.releasedAt ?? null,
      now: Date.now(),
    };
  });
}
