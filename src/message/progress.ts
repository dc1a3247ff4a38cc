import type { HistoryRow } from '../agents/reading.ts';
import type { Attempt } from './attempt.ts';
import type { ContinuousWatch } from './continuous-watch.ts';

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

/** How far a message has got. Only `reduce` changes it. */
export type Progress = Phase & {
  /** The copy that was last pasted into the recipient's pane. Null if there never was one. */
  readonly copy: Copy | null;
  /** Its sender was told that it was not delivered, and so may send the same text again. */
  readonly late: boolean;
  /** Null unless the recipient is on another host. */
  readonly remote: Remote | null;
};

export type Phase = Sending | Stalled | Delivered | Cancelled;

/** A process is at work on it. */
export interface Sending {
  readonly status: 'sending';
  /** That process's place in the line for the pane. Null where a host is doing the sending. */
  readonly ticket: number | null;
  /** Who opened it again, as in "by a retry". Null the first time. */
  readonly cause: string | null;
  /** In memory only: the status that it had before it was opened again. */
  readonly before?: Status | undefined;
  /** In memory only: what the sender has done and seen since its turn came. */
  readonly attempt?: Attempt | undefined;
}

/** It is not delivered, and nobody is sending it. */
export interface Stalled {
  readonly status: 'pending' | 'inbox' | 'unconfirmed';
  readonly reason: Reason;
  /** The particulars of the reason: a dialog's question, or tmux's own error. */
  readonly cause?: string | null | undefined;
}

interface Delivered {
  readonly status: 'delivered';
  readonly evidence: Evidence;
}

interface Cancelled {
  readonly status: 'cancelled';
  readonly cause: string | null;
}

export interface Copy {
  readonly typedAt: number;
  /** What the box showed once it held this copy: the text, its end, or a paste marker. */
  readonly shown: string | null;
  /** Null once no more evidence of this copy is expected. */
  readonly tracking: Tracking | null;
  /** In memory only: what this process's last looks showed of it. */
  readonly recent?: RecentLooks | undefined;
}

/** What any process needs in order to recognise the evidence for a typed copy. */
export interface Tracking {
  readonly baselines: Baseline[];
  /** The pane's size at the paste. */
  readonly size: string;
  /** Counts a press from the moment it is recorded, since the sender may die before it can say more. */
  readonly presses: number;
  readonly busyAtPress: boolean;
  /** The box has been seen without it, so a paste marker there now is someone else's. */
  readonly leftBox: boolean;
  /** The length of each of the agent's transcripts at the paste, by path. */
  readonly transcripts: Record<string, number>;
  /** How many later records of this text belong to other messages that have it too. */
  readonly recordsSpent: number;
  /** A message with the same text was settled by its record, so the next echo may be that one's. */
  readonly needsRecord: boolean;
  /** It is a person's draft, and a paste marker or a full box hid part of it. */
  readonly partlyHidden?: boolean | undefined;
}

/** The conversation as it stood at one moment. Nothing on it can be a later message's echo. */
export interface Baseline {
  at: number;
  rows: HistoryRow[];
}

interface RecentLooks {
  readonly watch?: ContinuousWatch | undefined;
  /** Since when every look has shown an echo that could still be a queue entry in mid-redraw. */
  readonly provisionalEchoAt?: number | undefined;
  /** Since when a pending message has shown neither in the queue nor as an echo. */
  readonly missingSince?: number | undefined;
}

/** How far a message for another host has got. */
export interface Remote {
  /** Its text has entered a link, so the host may have it. */
  readonly crossed?: boolean | undefined;
  /** A person cancelled it. It is never forwarded, and the host is told when it can be. */
  readonly withdrawn?: boolean | undefined;
  /** The host's latest receipt, under the host's own id and clock. */
  readonly seen?: { id: string; detail: string; courier: boolean; updatedAt: number } | undefined;
}

export function isOpen(status: Status): boolean {
  return status !== 'delivered' && status !== 'cancelled';
}

/** Its echo or record can be expected at any moment. */
export function isOnItsWay(status: Status): boolean {
  return status === 'sending' || status === 'pending';
}

export function reasonOf(phase: Phase): Reason | null {
  if (phase.status === 'delivered') return null;
  return phase.status === 'sending' || phase.status === 'cancelled' ? phase.status : phase.reason;
}

export function evidenceOf(phase: Phase): Evidence | null {
  return phase.status === 'delivered' ? phase.evidence : null;
}

export function ticketOf(phase: Phase): number | null {
  return phase.status === 'sending' ? phase.ticket : null;
}
