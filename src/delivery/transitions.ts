import type { Ledger } from '../ledger/ledger.ts';
import type { Evidence, Message } from '../ledger/message.ts';
import { oneLine } from '../screen/plain.ts';
import type { Outcome } from './send/attempt.ts';
import { describe } from './wording.ts';

type Change = Pick<Message, 'status' | 'reason'> & Partial<Message>;

/** The only way in which a status changes, so that the timeline misses none. */
export function moveTo(ledger: Ledger, message: Message, change: Change): Message {
  const changes = { cause: null, ticket: null, ...change, updatedAt: Date.now() };
  const moved = { ...message, ...changes };
  ledger.db.transaction(() => {
    ledger.messages.update(message.id, changes);
    ledger.messages.addEvent(message.id, {
      at: moved.updatedAt,
      kind: moved.status,
      detail: describe(moved),
    });
  });
  return moved;
}

export function leaveOpen(ledger: Ledger, message: Message, { status, reason, cause }: Outcome): Message {
  return moveTo(ledger, message, { status, reason, cause: cause ? oneLine(cause) : null, late: true });
}

/** The only way to green. An echo of a pointer shows that the pointer arrived, and no more. */
export function acceptEvidence(ledger: Ledger, message: Message, evidence: Evidence): Message {
  if (message.evidence) {
    ledger.messages.update(message.id, { watch: null });
    return message;
  }
  // A message that was read may still be queued, and its echo must not pass for another's.
  if (evidence.kind === 'read')
    return moveTo(ledger, message, { status: 'delivered', reason: null, evidence });
  if (!message.options.pointer)
    return moveTo(ledger, message, { status: 'delivered', reason: null, evidence, watch: null });
  const reason = message.options.noType ? 'no-type' : 'too-long';
  const standing = message.status === 'cancelled' ? message : ({ status: 'inbox', reason } as const);
  return moveTo(ledger, message, {
    status: standing.status,
    reason: standing.reason,
    late: true,
    watch: null,
  });
}
