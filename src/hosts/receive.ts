import type { Core } from '../delivery/core.ts';
import { type Receipt, receiptOf } from '../delivery/receipt.ts';
import { outcomeOf, type SendOptions, sendTo } from '../delivery/send/send.ts';
import { Refusal } from '../errors.ts';
import { digestOf } from '../ledger/messages.ts';

/** The host's side of a forward: one message for the key, whoever has the recipient's name by now. */
export async function receive(
  core: Core,
  agentKey: string,
  text: string,
  digest: string,
  options: SendOptions,
): Promise<Receipt[]> {
  // A link that drops ends stdin as the end of the text would, and half a brief must not be typed.
  if (digestOf(text) !== digest) throw new Refusal('cut-short', 'The text did not arrive whole.');
  const [earlier] = core.ledger.messages.withKey(options.idempotencyKey ?? '');
  if (earlier) return [receiptOf(core, await outcomeOf(core, earlier.id), true)];
  const agent = (await core.fleet.roll()).agents.find(({ key }) => key === agentKey);
  if (!agent) throw new Refusal('no-such-target', 'The recipient is no longer there.');
  return sendTo(core, [agent], text, options);
}
