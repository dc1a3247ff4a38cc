import { isFailure, messageOf, orElse } from '../system/errors.ts';
import { Driver } from './driver.ts';
import type { Message } from './message.ts';
import type { Messages } from './messages.ts';
import { ticketOf } from './progress.ts';
import { reduce } from './reduce.ts';
import type { Sender } from './sender.ts';
import type { SenderLedger } from './store.ts';

const LEASE_WAIT_MS = 20_000;
const LEASE_POLL_MS = 15;

/** Sends a message that holds a ticket. It never throws: the message is recorded, and its sender must hear that. */
export async function deliver(sender: Sender, message: Message): Promise<Message> {
  const { clock, store } = sender;
  const { id, agent } = message;
  const ticket = ticketOf(message.progress);
  if (ticket === null) return message;
  try {
    if (await awaitLease(sender, agent, ticket)) {
      // A dead sender's text may be in the box, and it came first.
      await resumeOrphans(sender, agent, ticket);
      await new Driver(sender, message, ticket).run({ isOrphan: false });
    } else {
      const result = { status: 'inbox', reason: 'lease-timeout' } as const;
      await store.commit(() =>
        store.messages.apply(id, { type: 'send-ended', at: clock.now(), ticket, result }),
      );
    }
    await store.commit(() => {
      store.leases.release(ticket);
      store.tidy();
    });
    // If this process was suspended until its lease ran out, its own message is now an orphan.
    if (ticketOf(store.messages.get(id).progress) === ticket) await settleOrphansOf(sender, agent);
    return store.messages.get(id);
  } catch (error) {
    // The ledger failed, on a full disk say. Whoever can next write to it settles the orphan.
    const known = orElse(message, isFailure, () => store.messages.get(id));
    return reduce(known, { type: 'ledger-failed', at: clock.now(), error: messageOf(error) });
  }
}

/** Sends a stalled or cancelled message again, unless it has moved on since `message` was read. */
export async function deliverAgain(
  sender: Sender,
  message: Message,
  { key: agent, pane, kind }: { key: string; pane: string; kind: string },
  by: string,
): Promise<Message | undefined> {
  const { clock, store } = sender;
  const reopened = store.db.transaction(() => {
    const { id, progress, updatedAt } = store.messages.get(message.id);
    if (progress.status !== message.progress.status || updatedAt !== message.updatedAt) return undefined;
    const ticket = store.leases.draw(agent);
    return store.messages.apply(id, { type: 'reopened', at: clock.now(), ticket, by, agent, pane, kind });
  });
  return reopened && deliver(sender, reopened);
}

/** Settles this tmux server's orphans: the messages that are still `sending`, though their sender has died. */
export async function settleOrphans(sender: Sender): Promise<void> {
  const { socket, store } = sender;
  const orphans = store.db.readOnly ? [] : orphansIn(store).filter((orphan) => orphan.socket === socket);
  const agents = new Set(orphans.map(({ agent }) => agent));
  await Promise.all([...agents].map((agent) => settleOrphansOf(sender, agent)));
}

async function settleOrphansOf(sender: Sender, agent: string): Promise<void> {
  const { leases } = sender.store;
  const ticket = leases.draw(agent);
  if (await awaitLease(sender, agent, ticket)) await resumeOrphans(sender, agent, ticket);
  leases.release(ticket);
}

/** Goes on with an agent's orphans, under the lease that `ticket` holds. */
async function resumeOrphans(sender: Sender, agent: string, ticket: number): Promise<void> {
  for (const orphan of adoptOrphans(sender, agent, ticket))
    await new Driver(sender, orphan, ticket).run({ isOrphan: true });
}

/** Returns the orphans that were typed, now under `ticket`. The others wait in the inbox. */
function adoptOrphans({ clock, store }: Sender, agent: string, ticket: number): Message[] {
  const orphans = (): { id: string }[] =>
    orphansIn(store, agent).filter((orphan) => orphan.ticket !== ticket);
  if (orphans().length === 0) return [];
  return store.db.transaction(() => {
    const adopted = orphans()
      .map(({ id }) => store.messages.apply(id, { type: 'sender-died', at: clock.now(), ticket }))
      .filter(({ progress }) => progress.status === 'sending');
    // The wait for the lease may have used up most of it.
    if (adopted.length > 0) store.leases.renew(ticket);
    return adopted;
  });
}

function orphansIn({ messages, leases }: SenderLedger, agent?: string): ReturnType<Messages['sending']> {
  return messages.sending(agent).filter(({ ticket }) => !leases.isLive(Number(ticket)));
}

/** Waits until a ticket holds the lease of an agent's pane. False if other senders kept it too long. */
export async function awaitLease({ clock, store }: Sender, agent: string, ticket: number): Promise<boolean> {
  const deadline = clock.tick() + LEASE_WAIT_MS;
  while (store.leases.holder(agent) !== ticket) {
    if (clock.tick() > deadline) return false;
    await clock.sleep(LEASE_POLL_MS);
  }
  return true;
}
