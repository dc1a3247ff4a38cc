import { ensureCourier } from '../courier/detach.ts';
import { Refusal } from '../errors.ts';
import type { Message } from '../message/message.ts';
import type { Receipt } from '../message/receipt.ts';
import type { Context } from './shared/context.ts';
import { follow } from './shared/follow.ts';
import { loadHosts } from './shared/hosts.ts';
import { receiptFor } from './shared/receipts.ts';

/** Withdraws a message. No pane is touched, so text that is already in a box or a queue stays there. */
export async function cancel(context: Context, id: string): Promise<Receipt> {
  const asked = context.ledger.messages.get(id);
  const message = await (asked.progress.remote ? cancelRemote : cancelHere)(context, asked);
  if (message.progress.status === 'delivered')
    throw new Refusal('delivered', `${id} was already delivered, and cannot be withdrawn.`);
  return receiptFor(context, message);
}

async function cancelHere(context: Context, { id }: Message): Promise<Message> {
  await follow(context, [id]);
  return context.ledger.messages.apply(id, { type: 'cancelled', at: Date.now() });
}

async function cancelRemote({ config, ledger, server }: Context, asked: Message): Promise<Message> {
  const message = await (await loadHosts()).cancelOnHost(config, ledger, asked);
  ensureCourier(ledger, server.socket);
  return message;
}
