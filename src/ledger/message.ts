import type { IfBusy } from '../agents/handling.ts';
import type { HistoryRow } from '../agents/reading.ts';

export const STATUSES = ['sending', 'pending', 'inbox', 'unconfirmed', 'delivered', 'cancelled'] as const;
export type Status = (typeof STATUSES)[number];

/** Why a message is not delivered. These words are part of the JSON contract. */
export const REASONS = [
  'sending',
  'queued',
  'busy',
  'draft',
  'scrolled',
  'blocked',
  'starting',
  'exited',
  'unknown',
  'input-off',
  'lease-timeout',
  'not-shown',
  'not-submitted',
  'no-echo',
  'dropped',
  'sender-died',
  'too-long',
  'no-type',
  'behind',
  'unreachable',
  'link-lost',
  'error',
  'cancelled',
] as const;
export type Reason = (typeof REASONS)[number];

export interface Evidence {
  kind: 'echo' | 'transcript' | 'read';
  at: number;
  /** What was seen: the rows of the receiver's screen, the transcript's path, or the reader. */
  lines: string[];
}

/** One step of a message's timeline. */
export interface TimelineEvent {
  at: number;
  kind: string;
  detail: string;
}

/** The conversation as it stood at one moment. Nothing on it can be a later message's echo. */
export interface Baseline {
  at: number;
  rows: HistoryRow[];
}

/** What any process needs in order to recognise the evidence for a typed message. */
export interface Watch {
  baselines: Baseline[];
  /** The pane's size at the paste. */
  size: string;
  /** Counts a press from the moment it is recorded, since the sender may die before it can say more. */
  presses: number;
  busyAtPress: boolean;
  /** The box has been seen without it, so a paste marker there now is someone else's. */
  leftBox: boolean;
  /** The length of each of the agent's transcripts at the paste, by path. */
  transcripts: Record<string, number>;
  /** How many later records of this text belong to other messages that have it too. */
  recordsSpent: number;
  /** A message with the same text was settled by its record, so the next echo may be that one's. */
  needsRecord: boolean;
  /** It is a person's draft, of which only a part showed. */
  veiled?: boolean;
}

/** How far a message for another host has got. */
export interface Remote {
  /** A leading `/` is for the agent's own command. */
  slash?: boolean;
  /** Its text has entered a link, so the host may have it. */
  crossed?: boolean;
  /** A person cancelled it. It is never forwarded, and the host is told when it can be. */
  withdrawn?: boolean;
  /** The host's latest receipt, under the host's own id and clock. */
  seen?: { id: string; detail: string; courier: boolean; updatedAt: number };
}

export interface MessageOptions {
  /** Overrides the agent's own default. */
  ifBusy?: IfBusy;
  /** What is typed only points to the text, so nothing but a read delivers it. */
  pointer?: boolean;
  /** Only a courier types its pointer, once the recipient is idle. */
  noType?: boolean;
  /** When it raises an alarm, if it is still undelivered. */
  deadline?: number;
  /** The text was found in the box, and is only as exact as the screen. It is never pasted. */
  found?: boolean;
  /** A bare `readback` finds this ledger, from the sender's shell and from the recipient's. */
  onPath?: boolean;
  /** Set where the recipient is on another host. */
  remote?: Remote;
}

/** One message to one recipient, as the ledger holds it. */
export interface Message {
  id: string;
  batch: string;
  sender: string;
  recipient: string;
  /** Its tmux server, or `ssh:HOST`. */
  socket: string;
  /** The recipient's `Agent.key`. */
  agent: string;
  pane: string;
  kind: string;
  cwd: string;
  /** The digest of the text. */
  body: string;
  /** The digest of what is typed: the text made harmless, or a pointer to it. */
  wire: string;
  preview: string;
  options: MessageOptions;
  notes: string[];
  idempotencyKey: string | null;
  /** Printed by `read` and nowhere else, so that seeing it proves a read. */
  code: string;
  status: Status;
  reason: Reason | null;
  /** The particulars of the reason: a dialog's question, or tmux's own error. */
  cause: string | null;
  typedAt: number | null;
  /** Its sender was told that it was not delivered, and so may send the same text again. */
  late: boolean;
  /** The lease ticket of the process that is sending it. */
  ticket: number | null;
  watch: Watch | null;
  /** What the box showed once it held this message: the text, its end, or a paste marker. */
  shown: string | null;
  evidence: Evidence | null;
  createdAt: number;
  updatedAt: number;
}
