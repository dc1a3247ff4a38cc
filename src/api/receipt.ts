import type { Receipt } from '../delivery/receipt.ts';
import type { Context } from './shared/context.ts';
import { type FollowOptions, follow } from './shared/follow.ts';
import { isAskedBySender, noteGreenShown, receiptFor } from './shared/receipts.ts';

/** Looks again for evidence, and returns the receipt as it then stands. */
export async function receipt(context: Context, id: string, options: FollowOptions = {}): Promise<Receipt> {
  const { ledger } = context;
  await follow(context, [id], options);
  const message = ledger.messages.get(id);
  if (isAskedBySender(context, message)) noteGreenShown(ledger, [message]);
  return receiptFor(context, message);
}
