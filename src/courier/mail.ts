import type { Ledger } from '../ledger/ledger.ts';
import type { Messages } from '../ledger/messages.ts';
import type { Message } from '../message/message.ts';
import { hasExpired } from '../message/waiting.ts';

/** What a tmux server's courier looks after: that server's open mail, and that of the hosts. */
export function courierMail(messages: Messages, socket: string): Message[] {
  return [...messages.openOn(socket), ...messages.openRemote()];
}

/** Whether any of this mail still needs a courier. An expired message does, until its alarm is raised. */
export function needsCourier({ alarms }: Ledger, mail: Message[]): boolean {
  return mail.some((message) => !hasExpired(message, Date.now()) || !alarms.has(message.id, 'expired'));
}
