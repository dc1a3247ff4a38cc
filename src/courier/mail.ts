import type { Message } from '../delivery/message.ts';
import type { Messages } from '../delivery/messages.ts';
import { isOpen, outcomeOf } from '../delivery/progress.ts';
import type { MailLedger } from '../delivery/store.ts';
import { mayGoUnaided } from '../plans/next.ts';
import { awaitedBriefs } from '../plans/report-backs.ts';
import { isUnderWay } from '../turns/turn.ts';
import { alarmsAhead, isNews } from './alarm-rules.ts';
import { followsStarted } from './revive.ts';

/** The open mail that a tmux server's courier looks after: that server's, and that of the hosts. */
export function courierMail(messages: Messages, socket: string): Message[] {
  return [...messages.openOn(socket), ...messages.openRemote()];
}

/** The same, with the delivered mail whose turn has yet to end or that may yet raise an alarm. */
export function followedMail({ alarms, messages }: MailLedger, socket: string): Message[] {
  const ended = alarms.owed().map((id) => messages.get(id));
  const delivered = [...messages.underWay(), ...ended].filter(
    (message) => message.socket === socket || message.progress.remote,
  );
  // A failure is announced before the mail that it holds.
  return [...delivered, ...courierMail(messages, socket)];
}

/** Whether a tmux server's courier has anything left to do, be the server there or not. */
export function isCourierNeeded(ledger: MailLedger, socket: string): boolean {
  return (
    needsCourier(ledger, followedMail(ledger, socket)) ||
    ledger.posts.areWaiting(socket) ||
    ledger.plans.unannounced(socket).length > 0 ||
    awaitedBriefs(ledger.messages, socket, Date.now()).length > 0 ||
    followsStarted(ledger, socket)
  );
}

/** Whether any of this mail can move on without a person, or has an alarm still to raise. */
export function needsCourier({ alarms }: MailLedger, mail: Message[]): boolean {
  const now = Date.now();
  return mail.some(
    (message) =>
      isUnderWay(outcomeOf(message.progress)) ||
      (isOpen(message.progress.status) && mayGoUnaided(message, now)) ||
      alarmsAhead(message, now).some((cause) => isNews(alarms, message, cause)),
  );
}
