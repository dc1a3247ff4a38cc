import { withCrashGuard } from '../courier/detach.ts';
import { deliverAgain } from '../delivery/deliver.ts';
import type { Message } from '../delivery/message.ts';
import { isOnItsWay } from '../delivery/progress.ts';
import type { Receipt } from '../delivery/receipt.ts';
import { recipientOf } from '../delivery/recipient.ts';
import type { Context, Server } from './shared/context.ts';
import { afterSending } from './shared/follow.ts';
import { loadHosts } from './shared/hosts.ts';
import { isAskedBySender, noteGreenShown, receiptFor } from './shared/receipts.ts';

/** A person asks for a message again. One that turns out delivered, or still queued, is left alone. */
export async function retry(context: Context, id: string): Promise<Receipt> {
  const { config, ledger } = context;
  const message = ledger.messages.get(id);
  const server = context.serverAt(message.socket);
  const sent = await withCrashGuard(ledger, server.socket, async () =>
    message.progress.remote
      ? (await loadHosts()).retryOnHost(config, ledger, message)
      : retryHere(context, server, id),
  );
  if (isAskedBySender(context, sent)) noteGreenShown(ledger, [sent]);
  return receiptFor(context, sent);
}

async function retryHere(context: Context, { fleet, sender }: Server, id: string): Promise<Message> {
  const message = await afterSending(context, id);
  const { status } = message.progress;
  if (status === 'delivered' || isOnItsWay(status)) return message;
  const agent = recipientOf(message, (await fleet.listAgents()).agents);
  if (!agent) return context.ledger.messages.apply(id, { type: 'recipient-missing', at: Date.now() });
  return (await deliverAgain(sender, message, agent, 'a retry')) ?? message;
}
