import type { FailureKind, Outcome, Stall, Wait } from '../turns/turn.ts';
import { hostOf } from './address.ts';
import type { Message } from './message.ts';
import {
  causeOf,
  type Evidence,
  evidenceOf,
  isPlanned,
  outcomeOf,
  reasonOf,
  type Status,
} from './progress.ts';
import { readCommand } from './read-command.ts';
import type { MailLedger } from './store.ts';
import { awaitsCourier } from './waiting.ts';
import { describe } from './wording.ts';

const PAUSED = 'this machine is paused, so it waits for `readback unpause`';

/** What is known of one message to one recipient, as `--json` prints it. Times are milliseconds since the epoch. */
export interface Receipt {
  id: string;
  /** Shared by the receipts of one send to several agents. */
  batch: string;
  from: string;
  to: string;
  /** The recipient's host. Null on this machine. */
  host: string | null;
  /** The recipient's `Agent.key`. */
  agent: string;
  pane: string;
  /** Only `delivered` is success. Whatever the status, the message is recorded: do not send it again. */
  status: Status;
  /** A fixed word for why it is not delivered; null once it is. */
  reason: string | null;
  /** The same in prose, such as "mgr-web is scrolled up". */
  detail: string;
  /** While it is held: `failure`, which the agent's next answer lifts, or `after`, which the awaited answer lifts. */
  heldBy: 'failure' | 'after' | null;
  /** Whether its text was pasted, and so may be in the recipient's box. */
  typed: boolean;
  /** What showed that it was delivered. */
  evidence: Evidence | null;
  /** What became of the turn that it started. Null until it is delivered. */
  outcome: Outcome | null;
  /** Why it failed, what its dialog asks, or why nothing is known. */
  outcomeDetail: string | null;
  /** When it came to that outcome. */
  outcomeAt: number | null;
  /** While it is `failed`, the kind of failure. */
  failure: FailureKind | null;
  /** While it is `working` or `blocked`, what the work waits for. */
  waitsFor: Wait | null;
  /** When the work is expected to go on. For mail that a usage limit holds, when it goes. */
  resumesAt: number | null;
  /** The last sign of progress. */
  progressAt: number | null;
  /** What has shown no progress for `stall_after`. */
  stall: Stall | null;
  /** The last paragraph of its answer asks something. */
  endsWithQuestion: boolean;
  /** The id of the message that this one follows up. */
  continues: string | null;
  /** The ids of its own follow-ups. */
  followUps: string[];
  /** The name of its plan file, and of its step there. */
  plan: string | null;
  step: string | null;
  /** The start of its answer, on one line. Only a watch and a report fill it in. */
  answerPreview?: string | null;
  /** A shell command that prints the message. */
  readCommand: string;
  /** Whether a courier will type it, or a pointer to it, once the recipient is idle. */
  courier: boolean;
  /** The start of the text, on one line. */
  preview: string;
  /** What was added to the text, or done in its place, to keep it text. */
  notes: string[];
  /** This send found the same message already recorded, and typed nothing. */
  repeat: boolean;
  /** It was delivered, but only after it had waited in a queue or the inbox. */
  late: boolean;
  /** These seven are what the flags of the same names asked for. */
  deadline: number | null;
  at: number | null;
  after: string[];
  due: number | null;
  until: number | null;
  check: string | null;
  recover: boolean;
  /** Its sender is told how it goes, by the report-backs with these ids. */
  reportBack: boolean;
  reportBacks: string[];
  idempotencyKey: string | null;
  createdAt: number;
  updatedAt: number;
}

/** `socket` is the tmux server whose courier looks after the message. */
export function receiptOf(ledger: MailLedger, socket: string, message: Message, repeat = false): Receipt {
  const { progress } = message;
  const reason = reasonOf(progress);
  const isPaused =
    progress.status === 'inbox' && !progress.remote?.seen && ledger.pause.current() !== undefined;
  const delivered = progress.status === 'delivered' ? progress : undefined;
  return {
    id: message.id,
    from: message.sender,
    to: message.recipient,
    host: hostOf(message.socket),
    status: progress.status,
    reason,
    detail: describe(message),
    heldBy: reason !== 'held' ? null : causeOf(progress)?.is === 'failure-before' ? 'failure' : 'after',
    typed: (progress.paste !== null && !message.options.pointer) || reason === 'link-lost',
    evidence: evidenceOf(progress),
    outcome: outcomeOf(progress),
    outcomeDetail: delivered?.outcomeDetail ?? null,
    outcomeAt: delivered?.outcomeAt ?? null,
    failure: delivered?.failure ?? null,
    waitsFor: delivered?.waitsFor ?? null,
    resumesAt: delivered?.resumesAt ?? heldUntil(progress),
    progressAt: delivered?.progressAt ?? null,
    stall: delivered?.stall ?? null,
    endsWithQuestion: delivered?.answer?.endsWithQuestion ?? false,
    continues: message.options.continues ?? null,
    followUps: message.options.followUps ?? [],
    plan: message.options.plan?.name ?? null,
    step: message.options.plan?.step ?? null,
    readCommand: readCommand(ledger.home, message),
    courier: isInCouriersHands(ledger, socket, message),
    preview: message.preview,
    notes: isPaused ? [...message.notes, PAUSED] : message.notes,
    repeat,
    late: progress.late && progress.status === 'delivered',
    deadline: message.options.deadline ?? null,
    at: message.options.at ?? null,
    after: message.options.after ?? [],
    due: message.options.due ?? null,
    until: message.options.until ?? null,
    check: message.options.check ?? null,
    recover: message.options.recover ?? false,
    reportBack: message.options.manager !== undefined,
    reportBacks: message.options.reportBacks ?? [],
    idempotencyKey: message.idempotencyKey,
    batch: message.batch,
    agent: message.agent,
    pane: message.pane,
    createdAt: message.createdAt,
    updatedAt: message.updatedAt,
  };
}

/** Whether the recipient has to fetch it, or a person to step in. */
export function needsRecovery({ status }: Receipt): boolean {
  return status === 'inbox' || status === 'unconfirmed';
}

/** It waits for its time, for other answers, or for a limit's end. Unlike other held mail, it needs nobody. */
export function waitsAsPlanned({ reason, resumesAt }: Receipt): boolean {
  return reason === 'scheduled' || reason === 'after' || (reason === 'held' && resumesAt !== null);
}

function heldUntil(progress: Message['progress']): number | null {
  const cause = causeOf(progress);
  return (cause?.is === 'failure-before' && cause.until) || null;
}

function isInCouriersHands({ roles }: MailLedger, socket: string, message: Message): boolean {
  const { progress } = message;
  const needsPerson = reasonOf(progress) === 'held' && heldUntil(progress) === null;
  const willWait = awaitsCourier(message, Date.now()) || (isPlanned(progress) && !needsPerson);
  if (!willWait || progress.remote?.withdrawn) return false;
  if (progress.remote?.seen) return progress.remote.seen.courier;
  // What a host refused is forwarded again only by a retry.
  if (progress.remote && reasonOf(progress) === 'error') return false;
  return roles.isCourierStarting(socket) || roles.isCourierRunning(socket);
}
