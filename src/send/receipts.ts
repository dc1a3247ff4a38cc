import type { Ledger } from '../ledger/ledger.ts';
import type { Message } from '../message/message.ts';
import { isInCouriersHands, type Receipt, toReceipt } from '../message/receipt.ts';
import { readCommand } from './read-command.ts';

/** `socket` is the tmux server whose courier looks after the message. */
export function receiptOf(
  { home, roles }: Ledger,
  socket: string,
  message: Message,
  repeat = false,
): Receipt {
  const hasCourier = (): boolean => roles.isCourierStarting(socket) || roles.isCourierRunning(socket);
  const courier = isInCouriersHands(message, Date.now(), hasCourier);
  return toReceipt(message, { readCommand: readCommand(home, message), courier, repeat });
}
