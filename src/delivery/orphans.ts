import { Driver } from './driver.ts';
import { awaitLease } from './lease.ts';
import type { Message } from './message.ts';
import type { Sender, Store } from './sender.ts';

// An orphan is a message that is still `sending`, though its sender has died.

/** Settles the orphans of this tmux server. */
export async function settleOrphans(sender: Sender): Promise<void> {
  const { socket, store } = sender;
  const orphans = store.db.readOnly ? [] : orphansIn(store).filter((orphan) => orphan.socket === socket);
  const agents = new Set(orphans.map(({ agent }) => agent));
  await Promise.all([...agents].map((agent) => settleOrphansOf(sender, agent)));
}

export async function settleOrphansOf(sender: Sender, agent: string): Promise<void> {
  const { leases } = sender.store;
  const ticket = leases.draw(agent);
  if (await awaitLease(sender, agent, ticket)) await resumeOrphans(sender, agent, ticket);
  leases.release(ticket);
}

/** Goes on with an agent's orphans, under the lease that `ticket` holds. */
export async function resumeOrphans(sender: Sender, agent: string, ticket: number): Promise<void> {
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

function orphansIn({ messages, leases }: Store, agent?: string): ReturnType<Store['messages']['sending']> {
  return messages.sending(agent).filter(({ ticket }) => !leases.isLive(Number(ticket)));
}
