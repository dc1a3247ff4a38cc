import type { InputSettings } from '../agents/input.ts';
import type { Reading } from '../agents/reading.ts';
import type { Action, Look } from './attempt.ts';
import type { Location } from './evidence/location.ts';
import type { Address } from './message.ts';
import type { Evidence, Reason, Stalled, Status, Tracking } from './progress.ts';

/** Something that happened to a message, at the time `at`. */
export type Event = SendEvent | EvidenceEvent | OperatorEvent | HostEvent;

/** What one look showed of a pane. */
export interface Screen {
  /** When the look began: the screen is no older than this. */
  at: number;
  /** Such as `80x24`. */
  size: string;
  reading: Reading;
}

/** The steps of the process that holds the pane's lease. */
type SendEvent = { at: number } & (
  | { type: 'reopened'; ticket: number; by: string; agent: string; pane: string }
  | { type: 'sender-died'; heir: number }
  | { type: 'turn-came'; input: InputSettings; isOrphan: boolean }
  | { type: 'sender-looked'; look: Look }
  | { type: 'pasting'; screen: Screen; transcripts: Tracking['transcripts']; passed: string[] }
  | { type: 'paste-withheld'; why: string }
  | { type: 'found-in-box'; screen: Screen; transcripts: Tracking['transcripts'] }
  | { type: 'pressing'; screen: Screen }
  | { type: 'acted'; action: Action; look: Look }
  | { type: 'send-ended'; ticket: number; result: Stalled }
  | { type: 'send-failed'; ticket: number; cause: string; wasPressing: boolean }
  | { type: 'ledger-failed'; cause: string }
);

export type EvidenceEvent = { at: number } & ({ type: 'proven'; evidence: Evidence } | Observed);

/** A look, by any process and for any reason, that did not prove this message. */
interface Observed {
  type: 'observed';
  /** Undefined once the agent has left the pane's foreground. */
  screen: Screen | undefined;
  /** True also of a suspended agent, which may come back with its queue. */
  isAgentRunning: boolean;
  location: Location;
  /** Set where the look showed an echo that needs a second look. */
  provisionalEchoAt: number | undefined;
  /** The other messages that this look proved. */
  proven: { kind: Evidence['kind']; hasSameText: boolean }[];
}

type OperatorEvent = { at: number } & (
  | { type: 'cancelled' }
  | { type: 'left-in-box' }
  | { type: 'deadline-set'; deadline: number }
  | { type: 'recipient-missing' }
);

/** What happens to a message whose recipient is on another host. */
type HostEvent = { at: number } & (
  | { type: 'forwarding' }
  | { type: 'forwarding-again'; ticket: number; address: Address }
  | { type: 'host-reported'; receipt: HostReceipt }
  | { type: 'link-failed'; cause: string }
  | { type: 'host-refused'; cause: string; hadCrossed: boolean }
  | { type: 'host-lacks-recipient' }
  | { type: 'host-lacks-message' }
  | { type: 'withdrawn' }
  | { type: 'withdrawn-here-only' }
  | { type: 'retried' }
  | { type: 'retry-cut-off'; cause: string }
);

/** The parts of a host's own receipt that are mirrored here. */
export interface HostReceipt {
  id: string;
  idempotencyKey: string | null;
  status: Status;
  reason: Reason | null;
  detail: string;
  typed: boolean;
  evidence: Evidence | null;
  courier: boolean;
  notes: string[];
  updatedAt: number;
}
