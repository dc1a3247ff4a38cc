import { ensureCourier } from '../courier/detach.ts';
import type { Message } from '../delivery/message.ts';
import type { Receipt } from '../delivery/receipt.ts';
import { type Failure, keepFailure, Refusal } from '../system/errors.ts';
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

/** Withdraws several, or none if an id is unknown. One that cannot be withdrawn does not stop the others. */
export async function cancelAll(context: Context, ids: string[]): Promise<(Receipt | Failure)[]> {
  const asked = [...new Set(ids)].map((id) => context.ledger.messages.get(id));
  const results = new Map<string, Receipt | Failure>();
  // Newest first: withdrawing an earlier one would let the next be typed, or hold it with an alarm.
  for (const { id } of asked.toSorted((a, b) => b.createdAt - a.createdAt))
    results.set(id, await cancel(context, id).catch(keepFailure));
  return asked.flatMap(({ id }) => results.get(id) ?? []);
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
