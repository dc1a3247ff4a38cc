import type { Receipt } from '../delivery/receipt.ts';
import { cleanText } from '../delivery/text/clean.ts';
import { Refusal } from '../system/errors.ts';
import { digestOf } from '../system/text.ts';
import { type SendOptions, sendTo } from './send.ts';
import type { Context } from './shared/context.ts';
import { afterSending } from './shared/follow.ts';
import { receiptFor } from './shared/receipts.ts';

/** A host's side of a forwarded send: one message for the idempotency key, whoever has the recipient's name by now. */
export async function receive(
  context: Context,
  agentKey: string,
  text: string,
  digest: string,
  options: SendOptions,
): Promise<Receipt[]> {
  // A link that drops ends stdin as the end of the text would, and half a brief must not be typed.
  if (digestOf(text) !== digest) throw new Refusal('cut-short', 'The text did not arrive whole.');
  const [earlier] = context.ledger.messages.withKey(options.idempotencyKey ?? '');
  if (earlier) return [receiptFor(context, await afterSending(context, earlier.id), true)];
  const agent = (await context.server.fleet.listAgents()).agents.find(({ key }) => key === agentKey);
  if (!agent) throw new Refusal('no-such-target', 'The recipient is no longer there.');
  return sendTo(context, [agent], cleanText(text), { ...options, isForwarded: true });
}
