import { ensureCourier } from '../courier/detach.ts';
import type { Receipt } from '../delivery/receipt.ts';
import type { Context } from './shared/context.ts';
import { receiptFor } from './shared/receipts.ts';

/** For a sender that must end at once: leaves its messages to a courier, and returns their receipts as they stand. */
export function handOver(context: Context, recorded: Receipt[]): Receipt[] {
  const { ledger, server } = context;
  ensureCourier(ledger, server.socket);
  return recorded.map(({ id, repeat }) => receiptFor(context, ledger.messages.get(id), repeat));
}
