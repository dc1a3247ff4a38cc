import type { IfBusy } from '../agents/input.ts';

/** What a sender asks for. */
export interface SendRequest {
  /** Already cleaned. */
  text: string;
  from: string;
  /** See `Message.senderKey`. */
  senderKey: string | null;
  ifBusy?: IfBusy | undefined;
  /** Send a leading `/` as the agent's own command. */
  slash?: boolean | undefined;
  idempotencyKey?: string | undefined;
  /** Leave it in the inbox, and have the courier type only a pointer to it. */
  noType?: boolean | undefined;
  /** The time at which it raises an alarm, if it is still undelivered. */
  deadline?: number | undefined;
  /** It waits in the inbox until this time. */
  at?: number | undefined;
  /** It waits until each of these messages is answered. */
  after?: string[] | undefined;
  /** The time at which it raises an alarm, unless it has been answered. */
  due?: number | undefined;
  /** The agent that sends it, to which an answer should go. */
  replyTo?: string | undefined;
}
