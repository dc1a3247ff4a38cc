import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../errors.ts';
import { paneOf } from '../fleet/occupant.ts';
import type { Sighting } from '../fleet/sighting.ts';
import { groupBy } from '../group-by.ts';
import { hostOf } from '../hosts/address.ts';
import type { Message } from '../ledger/message.ts';
import type { Core } from './core.ts';
import { recipientOf } from './courier/duties.ts';
import { STEADY_MS } from './evidence/proofs.ts';
import { settleOrphans } from './send/deliver.ts';
import { isOpen } from './status.ts';

/**
 * Looks for new evidence at the recipients of these messages. Where tmux or a host cannot be reached, receipts stay
 * as they are: the ledger can still be read.
 */
export function refresh(core: Core, messages: Message[]): Promise<void> {
  return forEach(
    groupBy(messages, ({ socket }) => socket),
    async (socket, mail) => {
      const host = hostOf(socket);
      if (!host) await refreshServer(core.at(socket), mail);
      else if (core.config.hosts) await (await import('../hosts/settle.ts')).settle(core, host, mail);
    },
  );
}

async function refreshServer(core: Core, messages: Message[]): Promise<void> {
  await settleOrphans(core);
  const unattended: Message[] = [];
  await forEach(
    groupBy(messages, ({ agent }) => agent),
    async (key, mail) => {
      let sighting = await observe(core, key);
      if (mail.some(({ id }) => core.witness.hasGlimpsed(id))) {
        await sleep(STEADY_MS + 1);
        sighting = await observe(core, key);
      }
      const open = mail.filter(({ status }) => isOpen(status));
      if (sighting) core.readCodes.check(open, sighting);
      else unattended.push(...open);
    },
  );
  if (unattended.length > 0 && !core.ledger.db.readOnly) await checkSuccessors(core, unattended);
}

async function observe(core: Core, key: string): Promise<Sighting | undefined> {
  const sighting = await core.fleet.look({ key, pane: paneOf(key) });
  await core.witness.observe(key, sighting);
  return sighting;
}

/** An agent that was started again may have read the mail of the one before. */
async function checkSuccessors(core: Core, messages: Message[]): Promise<void> {
  const { agents } = await core.fleet.roll();
  await forEach(
    groupBy(messages, (message) => recipientOf(message, agents)),
    async (successor, mail) => {
      const sighting = successor && (await core.fleet.look(successor));
      if (sighting) core.readCodes.check(mail, sighting);
    },
  );
}

/** Works on all the groups at once, and passes over the failures that are the world's and not ours. */
async function forEach<Key>(
  groups: Map<Key, Message[]>,
  work: (key: Key, mail: Message[]) => Promise<void>,
): Promise<void> {
  for (const result of await Promise.allSettled([...groups].map((group) => work(...group)))) {
    if (result.status === 'rejected' && !(result.reason instanceof Failure)) throw result.reason;
  }
}
