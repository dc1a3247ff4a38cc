import type { Message } from '../../message/message.ts';
import type { Receipt } from '../../message/receipt.ts';
import { receiptOf } from '../../send/receipts.ts';
import type { Context } from './context.ts';

export function receiptFor({ ledger, server }: Context, message: Message, repeat = false): Receipt {
  return receiptOf(ledger, message.progress.remote ? server.socket : message.socket, message, repeat);
}
