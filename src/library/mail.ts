import { follow } from '../delivery/follow.ts';
import { noteRead } from '../delivery/mail.ts';
import { receiptOf } from '../delivery/receipt.ts';
import { send as sendThrough } from '../delivery/send/send.ts';
import { Refusal } from '../errors.ts';
import { withCore } from './open.ts';
import type { Message, Options, Receipt, ReceiptOptions, SendOptions } from './types.ts';

/**
 * Sends to the agents that a name, comma list or glob matches, and watches it arrive. Resolves to a receipt
 * for each, delivered or not. If it throws, nothing was recorded or typed.
 */
export function send(target: string, text: string, options: SendOptions = {}): Promise<Receipt[]> {
  return withCore(options, async (core) => {
    const { from, ifBusy, idempotencyKey, noType, waitMs } = options;
    const deadline = options.deadline === undefined ? undefined : Number(options.deadline);
    insist(
      typeof target === 'string' && typeof text === 'string',
      'The target and the text must be strings.',
    );
    insist([undefined, 'queue', 'inbox'].includes(ifBusy), "ifBusy must be 'queue' or 'inbox'.");
    insist(Number.isFinite(deadline ?? 0), 'deadline must be a Date, or milliseconds since the epoch.');
    insist(idempotencyKey !== '', 'idempotencyKey cannot be empty.');
    checkWait(waitMs);
    return sendThrough(core, target, text, { from, ifBusy, idempotencyKey, noType, waitMs, deadline });
  });
}

/** Looks again for evidence, and resolves to the receipt as it then stands. */
export function receipt(id: string, options: ReceiptOptions = {}): Promise<Receipt> {
  return withCore(options, async (core) => {
    checkWait(options.waitMs);
    await follow(core, [id], options.waitMs);
    return receiptOf(core, core.ledger.messages.get(id));
  });
}

/** A message's text. Reading it is a delivery only if this process runs under its recipient. */
export function read(id: string, options: Options = {}): Promise<Message> {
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

function checkWait(waitMs = 0): void {
  insist(typeof waitMs === 'number' && waitMs >= 0, 'waitMs must be a number of milliseconds.');
}

/** Not every caller is type-checked, and a bad option would be written to the ledger. */
function insist(holds: boolean, rule: string): void {
  if (!holds) throw new Refusal('usage', rule);
}
