import { forwardingKey, hostFor, ownName } from '../delivery/address.ts';
import type { Message } from '../delivery/message.ts';
import { isOpen, reasonOf } from '../delivery/progress.ts';
import { recipientOf } from '../delivery/recipient.ts';
import type { MailLedger } from '../delivery/store.ts';
import { hasExpired } from '../delivery/waiting.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Config } from '../system/config/schema.ts';
import { Failure, isFailure, orElse } from '../system/errors.ts';
import { isUnderWay } from '../turns/turn.ts';
import { forward, isBeingForwarded, withTickets } from './forward.ts';
import { type Listing, listHost } from './listing.ts';
import { mirror } from './mirror.ts';
import { keepHere, withEarlier } from './plan.ts';
import { ask, askOne, type HostReport, RECEIPT } from './protocol.ts';
import { causeOf, Unreachable } from './ssh.ts';
import { matchOn } from './targets.ts';

/** Keeps a command line far below any system's limit. */
const KEYS_A_CALL = 500;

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
  config: Config,
  ledger: MailLedger,
  host: string,
  mail: Message[],
  { isRetry = false, signal }: SyncOptions = {},
): Promise<void> {
  const { db, messages, leases } = ledger;
  const ours = withEarlier(messages, mail).filter(
    (message) => !isBeingForwarded(leases, message) && mayChange(message),
  );
  if (db.readOnly || ours.length === 0) return;
  const askedAt = Date.now();
  try {
    const receipts = await lookUp(config, host, ours, signal);
    const missing: Message[] = [];
    for (const message of ours) {
      const receipt = receipts.get(forwardingKey(message));
      if (receipt) await reconcile(config, ledger, message, receipt);
      else if (noteMissing(ledger, message, isRetry && mail.includes(message))) missing.push(message);
    }
    if (missing.length === 0) return;
    const listing = await listHost(config, ledger.home, host);
    if (listing.unreachable) throw new Unreachable(host, listing.unreachable);
    for (const message of missing) if (!signal?.aborted) await forwardLate(config, ledger, message, listing);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    for (const { id, progress } of ours)
      if (progress.status === 'sending' && !isBeingForwarded(leases, messages.get(id)))
        messages.apply(id, { type: 'link-failed', at: Date.now(), error: causeOf(error) });
    throw error;
  } finally {
    if (!signal?.aborted) for (const { id } of ours) messages.apply(id, { type: 'host-asked', at: askedAt });
  }
}

/** One that was cancelled before it crossed is nowhere but here. */
function mayChange({ progress }: Message): boolean {
  const { status, remote } = progress;
  if (status === 'delivered') return isUnderWay(progress.outcome);
  return isOpen(status) || (status === 'cancelled' && Boolean(remote?.crossed));
}

async function lookUp(
  config: Config,
  host: string,
  mail: Message[],
  signal?: AbortSignal,
): Promise<Map<string | null, HostReport>> {
  const keys = mail.map((message) => `--key=${forwardingKey(message)}`);
  const receipts: HostReport[] = [];
  while (keys.length > 0)
    receipts.push(...(await ask(config, host, ['log', ...keys.splice(0, KEYS_A_CALL)], RECEIPT, { signal })));
  return new Map(receipts.map((receipt) => [receipt.idempotencyKey, receipt]));
}

async function reconcile(
  config: Config,
  ledger: MailLedger,
  message: Message,
  receipt: HostReport,
): Promise<void> {
  const report = (latest: HostReport): Message => mirror(ledger, message.id, latest);
  if (!report(receipt).progress.remote?.withdrawn || !isOpen(receipt.status)) return;
  const host = hostFor(message);
  const afterCancel = await askOne(config, host, ['cancel', receipt.id], RECEIPT).catch((error) => {
    if (error instanceof Failure && error.code === 'delivered')
      return askOne(config, host, ['receipt', receipt.id], RECEIPT);
    throw error;
  });
  report(afterCancel);
}

/** The host had nothing under the key of `asked`. Returns whether to forward it. */
function noteMissing({ db, messages }: MailLedger, asked: Message, isRetry: boolean): boolean {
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
    const reason = reasonOf(progress);
    return isRetry || (reason !== 'error' && reason !== 'held' && !hasExpired(asked, Date.now()));
  });
}

async function forwardLate(
  config: Config,
  ledger: MailLedger,
  asked: Message,
  listing: Listing,
): Promise<void> {
  const { db, messages, leases } = ledger;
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
  if (claimed) await withTickets(leases, [claimed], () => forward(config, ledger, claimed));
}

/** The same agent, as the courier means it. One that was never seen goes by the name that its sender gave. */
function recipientOn(listing: Listing, message: Message): Agent | undefined {
  if (message.kind === '')
    return orElse([], isFailure, () => matchOn(listing, ownName(message.recipient)))[0];
  return recipientOf(message, listing.agents) ?? listing.agents.find(({ key }) => key === message.agent);
}
