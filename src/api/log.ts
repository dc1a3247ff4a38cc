import type { Message } from '../delivery/message.ts';
import type { Status } from '../delivery/progress.ts';
import type { Receipt } from '../delivery/receipt.ts';
import type { Context } from './shared/context.ts';
import { lookUp } from './shared/look-up.ts';
import { receiptFor } from './shared/receipts.ts';
import { refresh } from './shared/refresh.ts';
import { addresseesOf } from './shared/targets.ts';

interface LogQuery {
  to?: string | undefined;
  from?: string | undefined;
  status?: Status | undefined;
  /** Only those that were sent, moved on or came to an outcome since this time. */
  since?: number | undefined;
  /** Plain text, in any case, anywhere in the message or its answer. */
  grep?: string | undefined;
  limit?: number | undefined;
  /** Idempotency keys. With these, the other filters do not apply. */
  keys?: string[] | undefined;
}

/** Messages of any status, oldest first. */
export async function log(context: Context, query: LogQuery): Promise<Receipt[]> {
  if (query.keys) return lookUp(context, query.keys);
  const found = await matching(context, query);
  return found.map((message) => receiptFor(context, message));
}

async function matching(
  context: Context,
  { to, from: sender, status, since, grep, limit }: LogQuery,
): Promise<Message[]> {
  const { messages } = context.ledger;
  await refresh(context, [...messages.open(), ...messages.underWay()]);
  return messages.log({
    to: to === undefined ? to : await addresseesOf(context, to),
    sender,
    status,
    since,
    grep,
    limit,
  });
}
