import type { Message } from '../../delivery/message.ts';
import type { Receipt } from '../../delivery/receipt.ts';
import { receiptOf } from '../../delivery/receipts.ts';
import type { MailLedger } from '../../delivery/store.ts';
import { operatorName, originAmong } from '../../fleet/caller.ts';
import { isFailure, orElse } from '../../system/errors.ts';
import { callerKey } from './caller.ts';
import type { Context } from './context.ts';

export function receiptFor({ ledger, server }: Context, message: Message, repeat = false): Receipt {
  return receiptOf(ledger, message.progress.remote ? server.socket : message.socket, message, repeat);
}

/** Call it as a sender is given these receipts. After a green, the same text from that sender is a new message. */
export function noteGreenShown({ messages }: MailLedger, shown: Message[]): void {
  for (const { id, progress } of shown) {
    // If the ledger cannot be written, the next such send is taken for a repeat, and types nothing.
    if (progress.status === 'delivered')
      orElse(undefined, isFailure, () => messages.apply(id, { type: 'green-shown', at: Date.now() }));
  }
}

/** An operator's look at an agent's receipt shows that agent nothing, and the reverse. */
export function isAskedBySender(context: Context, { socket, senderKey, progress }: Message): boolean {
  if (progress.status !== 'delivered' || !progress.late) return false;
  // A name that was given with --from can be anyone's.
  if (senderKey?.startsWith('name:') && senderKey !== `name:${operatorName()}`) return true;
  const key = callerKey(context, originAmong(context.ledger.knownAgents.on(socket), context.profiles));
  return key ? senderKey === key : senderKey === null || senderKey.startsWith('name:');
}
