import type { Core } from '../delivery/core.ts';
import { EXPIRY_MS, recipientOf } from '../delivery/courier/duties.ts';
import { isOpen } from '../delivery/status.ts';
import { moveTo } from '../delivery/transitions.ts';
import { Failure, orElse } from '../errors.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Message } from '../ledger/message.ts';
import { ownName } from './address.ts';
import { ask, askOne, type HostReceipt, RECEIPT } from './answers.ts';
import { forward, holding } from './forward.ts';
import { hostFor, isBeingForwarded, keyFor, leaveCutOff, leaveUnheard, mirror } from './mirror.ts';
import { type Listing, listHost } from './roster.ts';
import { Unreachable, whyOf } from './ssh.ts';
import { matchOn } from './targets.ts';

/** Keeps a command line far below any system's limit. */
const KEYS_A_CALL = 500;

export interface Settling {
  /** A person asks, so a message goes even if it has expired or was refused. */
  insist?: boolean;
  /** Ends the look. A forward is never cut short. */
  signal?: AbortSignal;
}

/**
 * Brings the mail of one host, oldest first, up to date: mirrors what the host has under each key, withdraws
 * what was cancelled here, and forwards what it never got. Throws where the host cannot be asked.
 */
export async function settle(core: Core, host: string, mail: Message[], how: Settling = {}): Promise<void> {
  const { ledger } = core;
  const ours = mail.filter((message) => !isBeingForwarded(ledger, message) && mayMove(message));
  if (ledger.db.readOnly || ours.length === 0) return;
  try {
    const receipts = await lookUp(core, host, ours, how.signal);
    const missing: Message[] = [];
    for (const message of ours) {
      const receipt = receipts.get(keyFor(message));
      if (receipt) await follow(core, message, receipt);
      else if (noteMissing(ledger, message, how)) missing.push(message);
    }
    if (missing.length === 0) return;
    const listing = await listHost(core, host);
    if (listing.unreachable) throw new Unreachable(host, listing.unreachable);
    for (const message of missing) if (!how.signal?.aborted) await forwardLate(core, message, listing);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    for (const { id, status } of ours)
      if (status === 'sending' && !isBeingForwarded(ledger, ledger.messages.get(id)))
        leaveCutOff(ledger, id, whyOf(error));
    throw error;
  }
}

/** One that was cancelled before it crossed is nowhere but here. */
function mayMove({ status, options }: Message): boolean {
  return isOpen(status) || (status === 'cancelled' && Boolean(options.remote?.crossed));
}

async function lookUp(
  { config }: Core,
  host: string,
  mail: Message[],
  signal?: AbortSignal,
): Promise<Map<string | null, HostReceipt>> {
  const keys = mail.map((message) => `--key=${keyFor(message)}`);
  const receipts: HostReceipt[] = [];
  while (keys.length > 0)
    receipts.push(...(await ask(config, host, ['log', ...keys.splice(0, KEYS_A_CALL)], RECEIPT, { signal })));
  return new Map(receipts.map((receipt) => [receipt.idempotencyKey, receipt]));
}

async function follow({ ledger, config }: Core, message: Message, receipt: HostReceipt): Promise<void> {
  const { options } = mirror(ledger, message.id, receipt);
  if (!options.remote?.withdrawn || !isOpen(receipt.status)) return;
  const host = hostFor(message);
  const last = await askOne(config, host, ['cancel', receipt.id], RECEIPT).catch((error) => {
    if (error instanceof Failure && error.code === 'delivered')
      return askOne(config, host, ['receipt', receipt.id], RECEIPT);
    throw error;
  });
  mirror(ledger, message.id, last);
}

/** The host had nothing under the key of `asked`. Returns whether to forward it. */
function noteMissing(ledger: Ledger, asked: Message, { insist }: Settling): boolean {
  return ledger.db.transaction(() => {
    const message = ledger.messages.get(asked.id);
    const { status, reason, createdAt, updatedAt, options } = message;
    if (updatedAt !== asked.updatedAt || !isOpen(status)) return false;
    const cause = `${hostFor(message)} has no record of it`;
    if (options.remote?.withdrawn) {
      const doubt = `${cause}, though a send that was cut off may yet reach it`;
      moveTo(ledger, message, { status: 'cancelled', reason: 'cancelled', cause: doubt });
      return false;
    }
    // The host had it once and has lost its ledger, so the key no longer guards against a second copy.
    if (options.remote?.seen && !insist) {
      if (reason !== 'link-lost')
        moveTo(ledger, message, { status: 'unconfirmed', reason: 'link-lost', cause });
      return false;
    }
    return insist || (reason !== 'error' && Date.now() - createdAt < EXPIRY_MS);
  });
}

async function forwardLate(core: Core, asked: Message, listing: Listing): Promise<void> {
  const { ledger } = core;
  const agent = recipientOn(listing, asked);
  const claimed = ledger.db.transaction(() => {
    const message = ledger.messages.get(asked.id);
    if (message.updatedAt !== asked.updatedAt || message.options.remote?.withdrawn) return undefined;
    if (!agent) {
      const cause = `${listing.host} lists no such agent`;
      leaveUnheard(ledger, message.id, () => ({ status: 'inbox', reason: 'exited', cause }));
      return undefined;
    }
    const { key, pane, kind, cwd } = agent;
    const options = { ...message.options, remote: { ...message.options.remote, seen: undefined } };
    const address = { agent: key, pane, kind, cwd, options, ticket: ledger.leases.draw(key) };
    return moveTo(ledger, message, { status: 'sending', reason: 'sending', ...address });
  });
  if (claimed) await holding(core, [claimed], () => forward(core, claimed));
}

/** The same agent, as the courier means it. One that was never seen goes by the name that its sender gave. */
function recipientOn(listing: Listing, message: Message): Agent | undefined {
  if (message.kind === '') return orElse([], () => matchOn(listing, ownName(message.recipient)))[0];
  return recipientOf(message, listing.agents) ?? listing.agents.find(({ key }) => key === message.agent);
}
