import { follow } from '../delivery/follow.ts';
import { noteRead } from '../delivery/mail.ts';
import { receiptOf } from '../delivery/receipt.ts';
import { send as sendThrough } from '../delivery/send/send.ts';
import { withCore } from './open.ts';
import { checked, checkStrings } from './options.ts';
import type { Message, Options, Receipt, ReceiptOptions, SendOptions } from './types.ts';

/**
 * Sends to the agents that a name, comma list or glob matches, and watches it arrive. Resolves to a receipt
 * for each, delivered or not. If it throws, nothing was recorded or typed.
 */
export async function send(target: string, text: string, options: SendOptions = {}): Promise<Receipt[]> {
  checkStrings({ target, text });
  const { from, ifBusy, idempotencyKey, noType, waitMs, deadline } = checked(options);
  const how = { from, ifBusy, idempotencyKey, noType, waitMs, deadline: deadline?.valueOf() };
  return withCore(options, (core) => sendThrough(core, target, text, how));
}

/** Looks again for evidence, and resolves to the receipt as it then stands. */
export async function receipt(id: string, options: ReceiptOptions = {}): Promise<Receipt> {
  checkStrings({ id });
  return withCore(options, async (core) => {
    await follow(core, [id], options.waitMs ?? 0);
    return receiptOf(core, core.ledger.messages.get(id));
  });
}

/** A message's text. Reading it is a delivery only if this process runs under its recipient. */
export async function read(id: string, options: Options = {}): Promise<Message> {
  checkStrings({ id });
  // No config: a mistake in it must not keep a message from its reader.
  return withCore(
    options,
    async (core) => {
      const { messages } = core.ledger;
      const text = messages.text(messages.get(id).body);
      return { ...receiptOf(core, await noteRead(core, id)), text };
    },
    {},
  );
}
