import { isDeepStrictEqual } from 'node:util';
import { acceptEvidence, moveTo } from '../delivery/transitions.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Message, Remote } from '../ledger/message.ts';
import { hostOf } from './address.ts';
import type { HostReceipt } from './answers.ts';

// How a message for another host moves in this ledger. Each step reads it afresh, in its own transaction.

type Standing = Pick<Message, 'status' | 'reason' | 'cause'>;

export function hostFor({ socket }: Message): string {
  return hostOf(socket) ?? socket;
}

/** The idempotency key on the host. An id alone is too short to differ among all who send there. */
export function keyFor({ id, batch }: Message): string {
  return `${id}-${batch}`;
}

export function isBeingForwarded({ leases }: Ledger, { ticket }: Message): boolean {
  return ticket !== null && leases.isLive(ticket);
}

export function amend({ db, messages }: Ledger, id: string, changes: Remote): Message {
  return db.transaction(() => {
    const message = messages.get(id);
    const options = { ...message.options, remote: { ...message.options.remote, ...changes } };
    messages.update(id, { options });
    return { ...message, options };
  });
}

/** Takes the host's word, unless a later one is here already. This is the only way for remote mail to turn green. */
export function mirror(ledger: Ledger, id: string, receipt: HostReceipt): Message {
  const { status, reason, evidence, typed, notes, detail, courier, updatedAt } = receipt;
  return ledger.db.transaction(() => {
    const known = ledger.messages.get(id);
    const seen = { id: receipt.id, detail, courier, updatedAt };
    const last = known.options.remote?.seen;
    const isClosedHere = known.status === 'cancelled' && known.options.remote?.withdrawn;
    const isStale = updatedAt < (last?.updatedAt ?? 0) || isClosedHere;
    if (keyFor(known) !== receipt.idempotencyKey || known.evidence || (isStale && !evidence)) return known;
    const isUnmoved = known.status === status && known.reason === reason;
    if (isUnmoved && isDeepStrictEqual(last, seen)) return known;

    ledger.messages.update(id, { notes, typedAt: typed ? (known.typedAt ?? Date.now()) : null });
    const message = amend(ledger, id, { seen });
    if (evidence) return acceptEvidence(ledger, message, evidence);
    if (isUnmoved && last?.detail === detail) return message;
    return moveTo(ledger, message, { status, reason, late: message.late || status !== 'sending' });
  });
}

/** Moves a message of which the host has said nothing, unless it has just now, or a person withdrew it. */
export function leaveUnheard(ledger: Ledger, id: string, standingOf: (remote: Remote) => Standing): Message {
  return ledger.db.transaction(() => {
    const message = ledger.messages.get(id);
    const { remote = {} } = message.options;
    const standing = standingOf(remote);
    const isUnmoved = message.status === standing.status && message.reason === standing.reason;
    if (remote.seen || message.status === 'cancelled' || isUnmoved) return message;
    return moveTo(ledger, message, { ...standing, late: true });
  });
}

export function leaveCutOff(ledger: Ledger, id: string, cause: string): Message {
  return leaveUnheard(ledger, id, ({ crossed }) =>
    crossed
      ? { status: 'unconfirmed', reason: 'link-lost', cause }
      : { status: 'inbox', reason: 'unreachable', cause },
  );
}
