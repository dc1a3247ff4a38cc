import { isFailure, messageOf, orElse } from '../system/errors.ts';
import { Driver } from './driver.ts';
import { awaitLease } from './lease.ts';
import type { Message } from './message.ts';
import { resumeOrphans, settleOrphansOf } from './orphans.ts';
import { ticketOf } from './progress.ts';
import { reduce } from './reduce.ts';
import type { Sender } from './sender.ts';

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
    // A lease that ran out while this process was stopped has made an orphan of its own message.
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
  { key: agent, pane }: { key: string; pane: string },
  by: string,
): Promise<Message | undefined> {
  const { clock, store } = sender;
  const reopened = store.db.transaction(() => {
    const { id, progress, updatedAt } = store.messages.get(message.id);
    if (progress.status !== message.progress.status || updatedAt !== message.updatedAt) return undefined;
    const ticket = store.leases.draw(agent);
    return store.messages.apply(id, { type: 'reopened', at: clock.now(), ticket, by, agent, pane });
  });
  return reopened && deliver(sender, reopened);
}
