import type { Ledger } from '../ledger/ledger.ts';
import type { Messages } from '../ledger/messages.ts';
import { alarmsAhead } from '../message/alarm.ts';
import type { Message } from '../message/message.ts';
import { mayGoUnaided } from '../message/plan.ts';
import { isOpen, outcomeOf } from '../message/progress.ts';
import { isUnderWay } from '../message/turn.ts';

/** The open mail that a tmux server's courier looks after: that server's, and that of the hosts. */
export function courierMail(messages: Messages, socket: string): Message[] {
  return [...messages.openOn(socket), ...messages.openRemote()];
}

/** The same, with the delivered mail whose turn has yet to end or that may yet raise an alarm. */
export function followedMail({ alarms, messages }: Ledger, socket: string): Message[] {
  const ended = [...messages.failedUnannounced(), ...alarms.owedForDue().map((id) => messages.get(id))];
  const delivered = [...messages.underWay(), ...ended].filter(
    (message) => message.socket === socket || message.progress.remote,
  );
  // A failure is announced before the mail that it holds.
  return [...delivered, ...courierMail(messages, socket)];
}

/** Whether any of this mail can move on without a person, or has an alarm still to raise. */
export function needsCourier({ alarms }: Ledger, mail: Message[]): boolean {
  const now = Date.now();
  return mail.some(
    (message) =>
      isUnderWay(outcomeOf(message.progress)) ||
      (isOpen(message.progress.status) && mayGoUnaided(message, now)) ||
      alarmsAhead(message, now).some((cause) => !alarms.has(message.id, cause)),
  );
}
