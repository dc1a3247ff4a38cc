import { isDeepStrictEqual } from 'node:util';
import { hasSameFields } from '../../system/collections.ts';
import { forwardingKey } from '../address.ts';
import { type Cause, quoted } from '../cause.ts';
import type { HostEvent, HostReceipt } from '../events.ts';
import type { Message } from '../message.ts';
import {
  causeOf,
  isOpen,
  isPlanned,
  outcomeOf,
  type Phase,
  type Remote,
  reasonOf,
  type Stalled,
} from '../progress.ts';
import { amend, moveTo, type Reducers } from './change.ts';
import { proven } from './evidence.ts';

export const HOST_REDUCERS: Reducers<HostEvent> = {
  forwarding(message) {
    return amendRemote(message, { crossed: true });
  },

  'forwarding-again'(message, { at, ticket, address }) {
    const unheard = amendRemote({ ...message, ...address }, { seen: undefined });
    return moveTo(unheard, { status: 'sending', ticket, cause: null }, at);
  },

  /** Takes the host's word, unless a later one is here already. Remote mail turns green in no other way. */
  'host-reported'(message, { at, receipt }) {
    const { id, status, evidence, typed, notes, detail, courier, hints, updatedAt } = receipt;
    const { progress } = message;
    const last = progress.remote?.seen;
    const isClosedHere = progress.status === 'cancelled' && progress.remote?.withdrawn;
    const isStale = updatedAt < (last?.updatedAt ?? 0) || isClosedHere;
    if (receipt.idempotencyKey !== forwardingKey(message)) return message;
    if (progress.status === 'delivered')
      return isDeepStrictEqual(hints, progress.remote?.hints) ? message : amendRemote(message, { hints });
    if (isStale && !evidence) return message;
    const seen = { id, detail, courier, updatedAt };
    const phase = phaseOf(receipt);
    const isUnmoved = standsAt(progress, phase);
    if (isUnmoved && !evidence && hasSameFields(seen, last)) return message;

    const paste = typed
      ? (progress.paste ?? { typedAt: at, seq: 0, shown: null, awaited: null, record: null })
      : null;
    const releasedAt = receipt.releasedAt ?? (isPlanned(progress) ? at : progress.releasedAt);
    const mirrored = amend(amendRemote({ ...message, notes }, { seen, hints }), { paste, releasedAt });
    if (evidence) return proven(mirrored, { at, evidence });
    if (isUnmoved && last?.detail === detail) return mirrored;
    return amend(moveTo(mirrored, phase, at), { late: progress.late || status !== 'sending' });
  },

  'kept-here'(message, { at, reason, cause }) {
    return stallUnheard(message, { status: 'inbox', reason, cause }, at);
  },

  'host-asked'(message, { at }) {
    const { options, progress } = message;
    const askedAt = progress.remote?.askedAt ?? 0;
    const isDue = [options.due, options.until].some((time = Infinity) => askedAt < time && time <= at);
    return isDue || outcomeOf(progress) === 'blocked' ? amendRemote(message, { askedAt: at }) : message;
  },

  'link-failed'(message, { at, error }) {
    return stallUnheard(message, { ...withoutLink(message), cause: quoted(error) }, at);
  },

  /** A send that a host refuses has recorded nothing there. An earlier one, whose link dropped, still may have. */
  'host-refused'(message, { at, error, hadCrossed }) {
    // A plan that will not be carried out must not wait for its time to be overdue.
    const unplanned = Number(message.progress.releasedAt) > at ? amend(message, { releasedAt: at }) : message;
    const status = hadCrossed ? 'unconfirmed' : 'inbox';
    return stallUnheard(unplanned, { status, reason: 'error', cause: quoted(error) }, at);
  },

  'host-lacks-recipient'(message, { at }) {
    const cause: Cause = { is: 'host-lacks-recipient' };
    return stallUnheard(message, { status: 'inbox', reason: 'exited', cause }, at);
  },

  'host-lacks-message'(message, { at }) {
    const { progress } = message;
    const cause: Cause = { is: 'host-lacks-message' };
    if (progress.remote?.withdrawn) {
      return moveTo(message, { status: 'cancelled', cause: { ...cause, mayYetArrive: true } }, at);
    }
    // The host had it once and has lost its ledger, so the key no longer guards against a second copy.
    const isLost = progress.remote?.seen && reasonOf(progress) !== 'link-lost';
    return isLost ? moveTo(message, { status: 'unconfirmed', reason: 'link-lost', cause }, at) : message;
  },

  /** What may have crossed stays open until the host has agreed. */
  withdrawn(message, { at }) {
    const { status, remote } = message.progress;
    const marked = amendRemote(message, { withdrawn: true });
    return isOpen(status) && !remote?.crossed
      ? moveTo(marked, { status: 'cancelled', cause: null }, at)
      : marked;
  },

  /** For a host that is gone for good. */
  'withdrawn-here-only'(message, { at }) {
    if (!isOpen(message.progress.status)) return message;
    const cause: Cause = { is: 'host-not-told' };
    return moveTo(amendRemote(message, { seen: undefined }), { status: 'cancelled', cause }, at);
  },

  retried(message, { at }) {
    const { progress } = message;
    const wanted = amendRemote(message, { withdrawn: false });
    if (isPlanned(progress) && !progress.remote?.seen) {
      const released = amend(amendRemote(wanted, { released: true }), { releasedAt: at });
      return moveTo(released, withoutLink(message), at);
    }
    return progress.status === 'cancelled' ? moveTo(wanted, withoutLink(message), at) : wanted;
  },

  /** The retry may have run on the host, and only a person may ask twice. */
  'retry-cut-off'(message, { at, error }) {
    if (!isOpen(message.progress.status)) return message;
    return moveTo(message, { status: 'unconfirmed', reason: 'link-lost', cause: quoted(error) }, at);
  },
};

function withoutLink({ progress }: Message): Stalled {
  return progress.remote?.crossed
    ? { status: 'unconfirmed', reason: 'link-lost' }
    : { status: 'inbox', reason: 'unreachable' };
}

/** Leaves alone a message of which the host has spoken meanwhile, or that a person has cancelled. */
function stallUnheard(message: Message, standing: Stalled, at: number): Message {
  const { progress } = message;
  if (progress.remote?.seen || !isOpen(progress.status) || standsAt(progress, standing)) return message;
  return amend(moveTo(message, standing, at), { late: true });
}

function phaseOf({ status, reason, cause }: HostReceipt): Phase {
  if (status === 'sending') return { status, ticket: null, cause };
  if (status === 'cancelled') return { status, cause };
  // With no evidence, a host's word that it was delivered is not enough.
  return { status: status === 'delivered' ? 'unconfirmed' : status, reason: reason ?? 'error', cause };
}

function standsAt(now: Phase, next: Phase): boolean {
  const hasSameReason = now.status === next.status && reasonOf(now) === reasonOf(next);
  return hasSameReason && isDeepStrictEqual(causeOf(now), causeOf(next));
}

function amendRemote(message: Message, changes: Remote): Message {
  return amend(message, { remote: { ...message.progress.remote, ...changes } });
}
