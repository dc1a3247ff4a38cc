import type { Event } from './events.ts';
import type { Message } from './message.ts';
import * as evidence from './reduce/evidence.ts';
import { observed, turnSeen } from './reduce/evidence.ts';
import * as host from './reduce/host.ts';
import * as operator from './reduce/operator.ts';
import * as plan from './reduce/operator.ts';
import * as send from './reduce/send.ts';

/** The one way in which a message changes. An event that no longer applies returns the message as it is. */
export function reduce(message: Message, event: Event): Message {
  switch (event.type) {
    case 'reopened':
      return send.reopened(message, event);
    case 'sender-died':
      return send.senderDied(message, event);
    case 'turn-came':
      return send.turnCame(message, event);
    case 'sender-looked':
      return send.senderLooked(message, event);
    case 'pasting':
      return send.pasting(message, event);
    case 'paste-withheld':
      return send.pasteWithheld(message);
    case 'found-in-box':
      return send.foundInBox(message, event);
    case 'pressing':
      return send.pressing(message, event);
    case 'acted':
      return send.acted(message, event);
    case 'send-ended':
      return send.ended(message, event);
    case 'send-failed':
      return send.failed(message, event);
    case 'ledger-failed':
      return send.ledgerFailed(message, event);

    case 'proven':
      return evidence.proven(message, event);
    case 'observed':
      return observed(message, event);
    case 'refused':
      return evidence.refused(message, event);

    case 'turn-seen':
      return turnSeen(message, event);
    case 'postponed':
      return plan.postponed(message, event);
    case 'released':
      return plan.released(message, event);

    case 'cancelled':
      return operator.cancelled(message, event);
    case 'left-in-box':
      return operator.leftInBox(message, event);
    case 'deadline-set':
      return operator.deadlineSet(message, event);
    case 'green-shown':
      return operator.greenShown(message);
    case 'recipient-missing':
      return operator.recipientMissing(message, event);

    case 'forwarding':
      return host.forwarding(message);
    case 'forwarding-again':
      return host.forwardingAgain(message, event);
    case 'host-reported':
      return host.reported(message, event);
    case 'kept-here':
      return host.keptHere(message, event);
    case 'host-asked':
      return host.asked(message, event);
    case 'link-failed':
      return host.linkFailed(message, event);
    case 'host-refused':
      return host.refused(message, event);
    case 'host-lacks-recipient':
      return host.lacksRecipient(message, event);
    case 'host-lacks-message':
      return host.lacksMessage(message, event);
    case 'withdrawn':
      return host.withdrawn(message, event);
    case 'withdrawn-here-only':
      return host.withdrawnHereOnly(message, event);
    case 'retried':
      return host.retried(message, event);
    case 'retry-cut-off':
      return host.retryCutOff(message, event);
  }
}
