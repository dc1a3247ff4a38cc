import { forwardingKey, hostFor, ownName, recipientOf } from '../../delivery/address.ts';
import type { Message } from '../../delivery/message.ts';
import { isFinished, isOpen, reasonOf } from '../../delivery/progress.ts';
import type { MailLedger } from '../../delivery/store.ts';
import { hasExpired } from '../../delivery/waiting.ts';
import type { Agent } from '../../fleet/agent.ts';
import { type Failure, isFailure, orElse } from '../../system/errors.ts';
import type { Context } from '../context.ts';
import type { MailReport } from '../mailer.ts';
import type { Operations } from '../operations.ts';
import { Mismatch, troubleOf } from '../protocol.ts';
import { operationsOn } from './call.ts';
import { forward, isBeingForwarded, keepHere, mirror, withEarlier, withTickets } from './forward.ts';
import { type HostListing, listHost, matchOn } from './listing.ts';

interface SyncOptions {
  /** A person asks, so a message goes even if it has expired or was refused. */
  isRetry?: boolean;
  /** Ends the look. A forward is never cut short. */
  signal?: AbortSignal;
}

/**
 * Brings the mail of one host, oldest first, up to date: mirrors what the host has under each key, withdraws
 * what was cancelled here, and forwards what it never got. Throws where the host cannot be asked.
 */
export async function syncHost(
  context: Context,
  host: string,
  mail: Message[],
  { isRetry = false, signal }: SyncOptions = {},
): Promise<void> {
  const { config, ledger } = context;
  const { db, messages, leases } = ledger;
  const ours = withEarlier(messages, mail).filter(
    (message) => !isBeingForwarded(leases, message) && mayChange(message),
  );
  if (db.readOnly || ours.length === 0) return;
  const there = operationsOn(config, host);
  const askedAt = Date.now();
  try {
    const found = await there.lookUp({ idempotencyKeys: ours.map(forwardingKey) }, { signal });
    const reports = new Map(found.map((report) => [report.idempotencyKey, report]));
    const stranded = ours.filter((message) => reports.get(forwardingKey(message))?.isStranded);
    context.server.alarms.noteHost(ours, stranded);
    const missing: Message[] = [];
    for (const message of ours) {
      const report = reports.get(forwardingKey(message));
      if (report) await reconcile(ledger, there, message, report);
      else if (noteMissing(ledger, message, isRetry && mail.includes(message))) missing.push(message);
    }
    if (missing.length === 0) return;
    const listing = await listHost(context, host);
    if (listing.failure) throw listing.failure;
    for (const message of missing) if (!signal?.aborted) await forwardLate(context, message, listing);
  } catch (error) {
    if (isFailure(error)) for (const { id } of ours) noteFailure(ledger, messages.get(id), error);
    throw error;
  } finally {
    if (!signal?.aborted) for (const { id } of ours) messages.apply(id, { type: 'host-asked', at: askedAt });
  }
}

/** One that was cancelled before it crossed is nowhere but here. */
function mayChange({ progress }: Message): boolean {
  const { status, remote } = progress;
  if (status === 'delivered') return !isFinished(progress);
  return isOpen(status) || (status === 'cancelled' && Boolean(remote?.crossed));
}

async function reconcile(
  ledger: MailLedger,
  there: Operations,
  { id }: Message,
  report: MailReport,
): Promise<void> {
  const isWithdrawn = mirror(ledger, id, report).progress.remote?.withdrawn;
  if (isWithdrawn && isOpen(report.status)) mirror(ledger, id, await there.cancel({ id: report.id }));
}

/** Mail whose sender died now waits for the link. Mail that waits already is told if an upgrade is what it needs. */
function noteFailure({ messages, leases }: MailLedger, message: Message, failure: Failure): void {
  const reason = reasonOf(message.progress);
  const isOrphan = reason === 'sending' && !isBeingForwarded(leases, message);
  const needsUpgrade = failure instanceof Mismatch && (reason === 'unreachable' || reason === 'link-lost');
  if (isOrphan || needsUpgrade)
    messages.apply(message.id, { type: 'link-failed', at: Date.now(), error: troubleOf(failure) });
}

/** The host had nothing under the key of `asked`. Returns whether to forward it. */
function noteMissing({ db, messages, pause }: MailLedger, asked: Message, isRetry: boolean): boolean {
  return db.transaction(() => {
    const { id, progress, updatedAt } = messages.get(asked.id);
    if (asked.progress.status === 'delivered') {
      const detail = `${hostFor(asked)} has no record of it`;
      messages.apply(id, { type: 'turn-seen', at: Date.now(), outcome: 'unknown', detail, since: null });
    }
    if (updatedAt !== asked.updatedAt || !isOpen(progress.status)) return false;
    if (progress.remote?.withdrawn || (progress.remote?.seen && !isRetry)) {
      messages.apply(id, { type: 'host-lacks-message', at: Date.now() });
      return false;
    }
    return isRetry || (reasonOf(progress) !== 'error' && !hasExpired(asked, Date.now()) && !pause.current());
  });
}

async function forwardLate(context: Context, asked: Message, listing: HostListing): Promise<void> {
  const { db, messages, leases } = context.ledger;
  const agent = recipientOn(listing, asked);
  const claimed = db.transaction(() => {
    const { id, progress, updatedAt } = messages.get(asked.id);
    if (updatedAt !== asked.updatedAt || progress.remote?.withdrawn) return undefined;
    if (keepHere(messages, asked)) return undefined;
    if (!agent) return void messages.apply(id, { type: 'host-lacks-recipient', at: Date.now() });
    const { key, pane, kind, cwd } = agent;
    const address = { agent: key, pane, kind, cwd };
    return messages.apply(id, {
      type: 'forwarding-again',
      at: Date.now(),
      ticket: leases.draw(key),
      address,
    });
  });
  if (claimed) await withTickets(leases, [claimed], () => forward(context, claimed));
}

/** The same agent, as the courier means it. One that was never seen goes by the name that its sender gave. */
function recipientOn(listing: HostListing, message: Message): Agent | undefined {
  if (message.kind === '')
    return orElse([], isFailure, () => matchOn(listing, ownName(message.recipient)))[0];
  return recipientOf(message, listing.agents) ?? listing.agents.find(({ key }) => key === message.agent);
}
