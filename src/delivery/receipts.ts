import type { Message } from './message.ts';
import { readCommand } from './read-command.ts';
import { isInCouriersHands, type Receipt, toReceipt } from './receipt.ts';
import type { MailLedger } from './store.ts';

/** `socket` is the tmux server whose courier looks after the message. */
export function receiptOf(
  { home, roles }: MailLedger,
  socket: string,
  message: Message,
  repeat = false,
): Receipt {
  const hasCourier = (): boolean => roles.isCourierStarting(socket) || roles.isCourierRunning(socket);
  const courier = isInCouriersHands(message, Date.now(), hasCourier);
  return toReceipt(message, { readCommand: readCommand(home, message), courier, repeat });
}
