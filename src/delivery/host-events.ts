import type { Cause } from './cause.ts';
import type { Address } from './message.ts';
import type { Evidence, Reason, Status } from './progress.ts';

/** What happens to a message whose recipient is on another host. */
export type HostEvent = { at: number } & (
  | { type: 'forwarding' }
  | { type: 'forwarding-again'; ticket: number; address: Address }
  | { type: 'host-reported'; receipt: HostReceipt }
  | { type: 'kept-here'; reason: 'after' | 'held'; cause: Cause }
  | { type: 'host-asked' }
  | { type: 'link-failed'; error: string }
  | { type: 'host-refused'; error: string; hadCrossed: boolean }
  | { type: 'host-lacks-recipient' }
  | { type: 'host-lacks-message' }
  | { type: 'withdrawn' }
  | { type: 'withdrawn-here-only' }
  | { type: 'retried' }
  | { type: 'retry-cut-off'; error: string }
);

/** The parts of a host's own receipt that are mirrored here. */
export interface HostReceipt {
  id: string;
  idempotencyKey: string | null;
  status: Status;
  reason: Reason | null;
  detail: string;
  /** Once it is mirrored, it names messages by the ids of this machine. */
  cause: Cause | null;
  typed: boolean;
  evidence: Evidence | null;
  /** When it stopped being planned or held, by this machine's clock. */
  releasedAt: number | null;
  courier: boolean;
  notes: string[];
  updatedAt: number;
}
