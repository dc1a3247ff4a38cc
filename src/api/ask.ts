import type { Message } from '../delivery/message.ts';
import type { Receipt } from '../delivery/receipt.ts';
import type { Reply } from '../delivery/reply.ts';
import { cleanText } from '../delivery/text/clean.ts';
import { systemClock } from '../system/clock.ts';
import { Refusal } from '../system/errors.ts';
import { type SendOptions, sendTo } from './send.ts';
import type { Context } from './shared/context.ts';
import { followToAnswer } from './shared/follow.ts';
import { markTurnsRead } from './shared/read-turns.ts';
import { noteGreenShown, receiptFor } from './shared/receipts.ts';
import { resolve } from './shared/targets.ts';
import { withAnswer } from './with-answer.ts';

interface AskOptions extends Omit<SendOptions, 'waitMs'> {
  /** Counts from the call. By default there is no limit. A send itself is never cut short. */
  timeoutMs?: number | undefined;
  /** Called with the receipts as they stand, again and again while it waits. */
  onWaiting?: ((receipts: Receipt[]) => void) | undefined;
}

/** Sends, and waits until each recipient's turn has ended. If it throws, nothing was recorded or typed. */
export async function ask(
  context: Context,
  target: string,
  text: string,
  { timeoutMs = Infinity, onWaiting, ...options }: AskOptions = {},
): Promise<Reply[]> {
  const deadline = systemClock.tick() + timeoutMs;
  const cleaned = cleanText(text);
  const { agents, caller } = await resolve(context, target);
  if (agents.some(({ key }) => key === caller?.agent?.key))
    throw new Refusal('usage', 'An agent cannot answer while it waits for itself. Use send instead of ask.');
  const sent = await sendTo(context, agents, cleaned, { ...options, wantsAnswer: true }, caller);
  const receiptsOf = (messages: Message[]): Receipt[] =>
    messages.map((message, index) => receiptFor(context, message, sent[index]?.repeat));
  const ids = sent.map(({ id }) => id);
  // The messages are recorded, so their ids must reach the sender whatever goes wrong from here on.
  const messages = await followToAnswer(context, ids, {
    waitMs: deadline - systemClock.tick(),
    signal: options.signal,
    onLook: onWaiting && ((current) => onWaiting(receiptsOf(current))),
  }).catch(() => undefined);
  noteGreenShown(context.ledger, messages ?? []);
  markTurnsRead(context, messages ?? []);
  return (messages ? receiptsOf(messages) : sent).map((receipt) => withAnswer(context, receipt));
}
