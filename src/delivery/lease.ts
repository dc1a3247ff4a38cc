import type { Sender } from './sender.ts';

const LEASE_WAIT_MS = 20_000;
const LEASE_POLL_MS = 15;

/** Waits until a ticket holds the lease of an agent's pane. False if other senders kept it too long. */
export async function awaitLease({ clock, store }: Sender, agent: string, ticket: number): Promise<boolean> {
  const deadline = clock.tick() + LEASE_WAIT_MS;
  while (store.leases.holder(agent) !== ticket) {
    if (clock.tick() > deadline) return false;
    await clock.sleep(LEASE_POLL_MS);
  }
  return true;
}
