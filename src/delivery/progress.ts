import type { IfBusy, InputSettings } from '../agents/profile.ts';
import type { HistoryRow } from '../agents/reading.ts';
import type { Tick } from '../system/time.ts';
import {
  type Answer,
  type FailureKind,
  isFinal,
  type Outcome,
  type Stall,
  type Wait,
} from '../turns/turn.ts';
import type { Cause, Reason } from './cause.ts';
import type { Paste } from './paste.ts';

export const STATUSES = ['sending', 'pending', 'inbox', 'unconfirmed', 'delivered', 'cancelled'] as const;
export type Status = (typeof STATUSES)[number];

export interface Evidence {
  kind: 'echo' | 'transcript' | 'read';
  at: number;
  /** What was seen: the rows of the receiver's screen, the transcript's path, or the reader. */
  lines: string[];
}

/** How far a message has got. Only `reduce` changes it. */
export type Progress = Phase & EveryPhase;

export interface EveryPhase {
  /** Its last paste into the recipient's pane. Null if there never was one. */
  readonly paste: Paste | null;
  /** Its sender was told that it was not delivered, and so may send the same text again. */
  readonly late: boolean;
  /** When it stopped being planned or held. Its 24 hours and its overdue alarm count from then. */
  readonly releasedAt?: number | undefined;
  /** Null unless the recipient is on another host. */
  readonly remote: Remote | null;
}

export type Phase = Sending | Stalled | Delivered | Cancelled;

/** A process is at work on it. */
export interface Sending {
  readonly status: 'sending';
  /** That process's place in the line for the pane. Null where a host is doing the sending. */
  readonly ticket: number | null;
  /** Who opened it again, as in "by a retry". Null the first time. */
  readonly cause: Cause | null;
  /** In memory only: the status that it had before it was opened again. */
  readonly before?: Status | undefined;
  /** In memory only: what the sender has done and seen since it got the lease. */
  readonly attempt?: Attempt | undefined;
}

/** What a send has done and seen so far. */
export interface Attempt {
  input: InputSettings;
  ifBusy: IfBusy;
  /** The sender or the config chose `queue`, so it queues even where the key could answer a dialog. */
  insistsOnQueue?: boolean;
  /** What an earlier send had pasted, if anything. */
  earlierPaste: Paste | null;
  /** It goes on where a dead sender left off. */
  isOrphan: boolean;
  /** When the current wait began: at the start, or at the last write. */
  since: Tick;
  /** The draft on which the clear key was last pressed. */
  cleared: string | null;
  pastedAt: Tick | null;
  /** The next press is recorded. Only a fresh look stands between it and the pane. */
  armed: boolean;
  presses: number;
  /** The presses were a dead sender's. Nobody knows what it saw next, so none is added. */
  inherited: boolean;
  /** It stays set, since Claude shows no busy sign while its box holds text. */
  busySeen: boolean;
  busyAtPress: boolean;
  /** The conversation at the last press. */
  conversation: HistoryRow[];
  /** A look has shown a new echo of the text since a press, though the box held the text too. */
  echoSeen: boolean;
  /** Since the last press the box or the conversation has changed or been hidden, or the looks have paused. */
  mayHaveWorked: boolean;
  /** Since the last press: whether a probe showed that the agent reads its input, and so has read that key. */
  probed?: { at: Tick; isAwake: boolean } | undefined;
  lookedAt: Tick;
  /** Since when the box has been hidden, or has held something else. */
  unclearSince: Tick | null;
}

/** It is not delivered, and nobody is sending it. */
export interface Stalled {
  readonly status: 'pending' | 'inbox' | 'unconfirmed';
  readonly reason: Reason;
  readonly cause?: Cause | null | undefined;
}

interface Delivered extends Standing {
  readonly status: 'delivered';
  readonly evidence: Evidence;
  /** Its sender knows that it arrived, so the same text from now on is a new message. */
  readonly isGreenShown: boolean;
  /** Only where its work is more than its own turn. */
  readonly work?: Work | undefined;
}

/** How a turn stands, or the whole of a message's work. */
export interface Standing {
  readonly outcome: Outcome;
  /** Why it failed, what its dialog asks, or why nothing is known. */
  readonly outcomeDetail: string | null;
  /** Null unless it failed. */
  readonly failure: FailureKind | null;
  /** These four are as in `Turn`. */
  readonly waitsFor: Wait | null;
  readonly resumesAt: number | null;
  readonly progressAt: number | null;
  readonly stall: Stall | null;
  /** When it came to that outcome. */
  readonly outcomeAt: number;
  readonly answer: StoredAnswer | null;
}

/** The facts from which the outcome of a message with a check, recovery or follow-ups is worked out. */
export interface Work {
  /** The message's own turn. */
  readonly turn: Standing;
  readonly checks: CheckResult[];
  /** readback's interrupt of the stalled turn of the message `of`. It is `begun` before the key is pressed. */
  readonly interrupt?:
    | { of: string; stage: 'begun' | 'put-off' | 'stopped' | 'failed'; at: number }
    | undefined;
  /** What ended its recovery: `cancel`, or a person's own prompt to its agent. */
  readonly calledOff?: 'cancel' | 'prompt' | undefined;
}

/** One run of a check, on the turn of the message `of`. */
export interface CheckResult {
  readonly of: string;
  /** It ran because a shell that the turn left in the background had stalled. */
  readonly isEarly: boolean;
  readonly at: number;
  /** `unusable` is the sender's fault, such as a command that does not exist. */
  readonly verdict: 'passed' | 'failed' | 'unusable';
  /** As in "exited 1". */
  readonly how: string;
  /** The end of what it printed. */
  readonly output: string;
}

export interface StoredAnswer extends Pick<Answer, 'source'> {
  readonly digest: string;
  /** It was over 1 MiB, and only its start is kept. */
  readonly isCut: boolean;
  readonly endsWithQuestion: boolean;
}

interface Cancelled {
  readonly status: 'cancelled';
  readonly cause: Cause | null;
}

/** How far a message for another host has got. */
export interface Remote {
  /** Its text has entered a link, so the host may have it. */
  readonly crossed?: boolean | undefined;
  /** A person cancelled it. It is never forwarded, and the host is told when it can be. */
  readonly withdrawn?: boolean | undefined;
  /** A retry released it before the host had it, so it crosses without its plan. */
  readonly released?: boolean | undefined;
  /** When the host was last asked, answer or not. Kept only where an alarm depends on the time. */
  readonly askedAt?: number | undefined;
  /** What decides a remedy, and only the host knows. `isStarted`: by readback, which can restart it. */
  readonly hints?: { isStarted: boolean; isCheckUnusable: boolean; resumeCommand: string | null } | undefined;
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

/** It waits for a time, for other messages' answers, or for a person to release it. */
export function isPlanned(phase: Phase): boolean {
  return (
    phase.status === 'inbox' &&
    (phase.reason === 'scheduled' || phase.reason === 'after' || phase.reason === 'held')
  );
}

export function outcomeOf(phase: Phase): Outcome | null {
  return phase.status === 'delivered' ? phase.outcome : null;
}

export function answerOf(phase: Phase): StoredAnswer | null {
  return phase.status === 'delivered' ? phase.answer : null;
}

/** It was delivered, and nothing more can come of it. */
export function isFinished(phase: Phase): boolean {
  return phase.status === 'delivered' && (isFinal(phase.outcome) || phase.failure === 'exited');
}

export function reasonOf(phase: Phase): Reason | null {
  if (phase.status === 'delivered') return null;
  return phase.status === 'sending' || phase.status === 'cancelled' ? phase.status : phase.reason;
}

export function causeOf(phase: Phase): Cause | null {
  return phase.status === 'delivered' ? null : (phase.cause ?? null);
}

export function evidenceOf(phase: Phase): Evidence | null {
  return phase.status === 'delivered' ? phase.evidence : null;
}

export function ticketOf(phase: Phase): number | null {
  return phase.status === 'sending' ? phase.ticket : null;
}

/** Whether a key can have reached the pane. A press is stored first, and only its sender knows that it is yet to go. */
export function wasPressed(progress: Progress): boolean {
  const isAboutToPress = progress.status === 'sending' && progress.attempt?.armed;
  return (progress.paste?.awaited?.presses ?? 0) > Number(Boolean(isAboutToPress));
}
