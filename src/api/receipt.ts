import type { Receipt } from '../message/receipt.ts';
import type { Context } from './shared/context.ts';
import { type FollowOptions, follow } from './shared/follow.ts';
import { receiptFor } from './shared/receipts.ts';

/** Looks again for evidence, and returns the receipt as it then stands. */
export async function receipt(context: Context, id: string, options: FollowOptions = {}): Promise<Receipt> {
  await follow(context, [id], options);
  return receiptFor(context, context.ledger.messages.get(id));
}
