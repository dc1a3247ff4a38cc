import type { InputSettings } from '../agents/profile.ts';
import type { Screen } from '../agents/reading.ts';
import type { Tick } from '../system/time.ts';
import type { RecordPlace, Turn } from '../turns/turn.ts';
import type { Action, Look } from './attempt.ts';
import type { Cause, Reason } from './cause.ts';
import type { Address, Links, Message } from './message.ts';
import type { AwaitedEvidence, Location } from './paste.ts';
import type {
  CheckResult,
  Evidence,
  Remote,
  Stalled,
  Standing,
  Status,
  StoredAnswer,
  Work,
} from './progress.ts';

/** Something that happened to a message, at the time `at`. */
export type Event = SendEvent | EvidenceEvent | TurnEvent | WorkEvent | PlanEvent | OperatorEvent | HostEvent;

/** How things stand just before a write to the pane. Nothing that is there already can be evidence of it. */
export interface BeforeWrite {
  screen: Screen;
  /** What is typed. */
  text: string;
  transcripts: AwaitedEvidence['transcripts'];
}

export interface NewPaste extends BeforeWrite {
  tick: Tick;
  seq: number;
}

/** The steps of the process that holds the pane's lease. */
export type SendEvent = { at: number } & (
  | { type: 'reopened'; ticket: number; by: string; agent: string; pane: string; kind: string }
  | { type: 'sender-died'; ticket: number }
  | { type: 'lease-taken'; tick: Tick; text: string; input: InputSettings; isOrphan: boolean }
  | { type: 'sender-looked'; look: Look }
  | ({ type: 'pasting'; passed: string[] } & NewPaste)
  | { type: 'paste-withheld'; why: string }
  | ({ type: 'found-in-box' } & NewPaste)
  | ({ type: 'pressing' } & BeforeWrite)
  | { type: 'acted'; tick: Tick; action: Action; look: Look }
  | { type: 'send-ended'; ticket: number; result: Stalled }
  | { type: 'send-failed'; ticket: number; error: string; wasPressing: boolean }
  | { type: 'ledger-failed'; error: string }
);

export type EvidenceEvent = { at: number } & (
  | { type: 'proven'; evidence: Evidence; record?: RecordPlace | undefined; isBoxEmpty?: boolean }
  | {
      type: 'refused';
      words: string;
      record: RecordPlace | undefined;
      screen: Screen | undefined;
      text: string;
    }
  | Observed
);

/** A look, by any process and for any reason, that did not prove this message. */
interface Observed {
  type: 'observed';
  /** Undefined once the agent has left the pane's foreground. */
  screen: Screen | undefined;
  /** What was typed. */
  text: string;
  /** True also of a suspended agent, which may come back with its queue. */
  isAgentRunning: boolean;
  location: Location;
  /** Set where the look showed an echo that is not yet proof. */
  provisionalEchoTick: Tick | undefined;
  /** There are new records that another pane's agent could have written. */
  isContested: boolean;
  /** The other messages that this look proved. */
  proven: { kind: Evidence['kind']; hasSameText: boolean }[];
}

type TurnEvent = { at: number; type: 'turn-seen'; answer?: StoredAnswer } & Omit<Turn, 'answer'>;

/** What happens to the work of a message beyond its own turn. */
export type WorkEvent = { at: number } & (
  | { type: 'work-judged'; standing: Standing }
  /** `rechecks`: the check that failed is to run again. */
  | { type: 'work-reopened'; rechecks?: boolean }
  | { type: 'followed-up'; id: string }
  | { type: 'linked'; links: Links }
  | { type: 'checked'; result: CheckResult }
  | ({ type: 'interrupting' } & NonNullable<Work['interrupt']>)
  | { type: 'recovery-called-off'; by: NonNullable<Work['calledOff']> }
);

export type PlanEvent = { at: number } & (
  | { type: 'postponed'; reason: 'scheduled' | 'after' | 'held'; cause: Cause }
  | { type: 'waived'; ids: string[]; note: string; reason: 'scheduled' | 'after'; cause: Cause }
  | { type: 'released'; since: number; isTrial?: true }
);

export type Contents = Pick<Message, 'body' | 'typedText' | 'preview' | 'notes' | 'options'>;

export type OperatorEvent = { at: number } & (
  | { type: 'cancelled' }
  | { type: 'left-in-box' }
  | { type: 'edited'; changes: Partial<Contents> }
  /** The same where it is no news, as when a step's answers are filled in. */
  | { type: 'amended'; changes: Partial<Contents> }
  | { type: 'deadline-set'; deadline: number; due: number }
  | { type: 'recipient-missing' }
  | { type: 'green-shown' }
);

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
  hints?: Remote['hints'];
  notes: string[];
  updatedAt: number;
}
