import type { Answer, FailureKind, Outcome, RecordPlace, Stall, Wait } from '../turns/turn.ts';
import type { Cause, Reason } from './cause.ts';
import type { Message, MessageOptions } from './message.ts';
import type { Paste } from './paste.ts';
import {
  causeOf,
  type Phase,
  type Remote,
  reasonOf,
  type Status,
  type StoredAnswer,
  ticketOf,
} from './progress.ts';

/** A message as the `messages` table holds it. */
export interface MessageRow extends Omit<Message, 'typedText' | 'options' | 'notes' | 'progress'> {
  wire: string;
  options: string;
  notes: string;
  status: Status;
  reason: Reason | null;
  cause: string | null;
  ticket: number | null;
  evidence: string | null;
  late: number;
  outcome: Outcome | null;
  outcomeDetail: string | null;
  outcomeAt: number | null;
  failure: FailureKind | null;
  waitsFor: Wait | null;
  resumesAt: number | null;
  progressAt: number | null;
  stall: Stall | null;
  answer: string | null;
  answerSource: Answer['source'] | null;
  answerCut: number;
  answerAsks: number;
  work: string | null;
  releasedAt: number | null;
  greenShown: number;
  typedAt: number | null;
  typedSeq: number | null;
  record: string | null;
  shown: string | null;
  watch: string | null;
}

type StoredOptions = MessageOptions & { remote?: Remote };

export function toRow({ typedText, options, notes, progress, ...fields }: Message): MessageRow {
  const { paste, remote } = progress;
  const cause = causeOf(progress);
  const delivered = progress.status === 'delivered' ? progress : undefined;
  return {
    ...fields,
    wire: typedText,
    options: JSON.stringify(remote ? { ...options, remote } : options),
    notes: JSON.stringify(notes),
    status: progress.status,
    reason: reasonOf(progress),
    cause: cause && JSON.stringify(cause),
    ticket: ticketOf(progress),
    evidence: delivered ? JSON.stringify(delivered.evidence) : null,
    outcome: delivered?.outcome ?? null,
    outcomeDetail: delivered?.outcomeDetail ?? null,
    failure: delivered?.failure ?? null,
    waitsFor: delivered?.waitsFor ?? null,
    resumesAt: delivered?.resumesAt ?? null,
    progressAt: delivered?.progressAt ?? null,
    stall: delivered?.stall ?? null,
    outcomeAt: delivered?.outcomeAt ?? null,
    answer: delivered?.answer?.digest ?? null,
    answerSource: delivered?.answer?.source ?? null,
    answerCut: Number(delivered?.answer?.isCut ?? false),
    answerAsks: Number(delivered?.answer?.endsWithQuestion ?? false),
    work: delivered?.work ? JSON.stringify(delivered.work) : null,
    releasedAt: progress.releasedAt ?? null,
    greenShown: Number(delivered?.isGreenShown ?? false),
    late: Number(progress.late),
    typedAt: paste?.typedAt ?? null,
    typedSeq: paste?.seq ?? null,
    record: paste?.record ? encodePlace(paste.record) : null,
    shown: paste?.shown ?? null,
    watch: paste?.awaited ? JSON.stringify(paste.awaited) : null,
  };
}

export function fromRow(row: MessageRow): Message {
  const { remote, ...options }: StoredOptions = JSON.parse(row.options);
  return {
    id: row.id,
    batch: row.batch,
    sender: row.sender,
    senderKey: row.senderKey,
    recipient: row.recipient,
    socket: row.socket,
    agent: row.agent,
    pane: row.pane,
    kind: row.kind,
    cwd: row.cwd,
    body: row.body,
    preview: row.preview,
    idempotencyKey: row.idempotencyKey,
    code: row.code,
    typedText: row.wire,
    options,
    notes: JSON.parse(row.notes),
    progress: Object.assign(phaseOf(row), {
      paste: pasteOf(row),
      late: row.late === 1,
      releasedAt: row.releasedAt ?? undefined,
      remote: remote ?? null,
    }),
    createdAt: row.createdAt,
    updatedAt: row.updatedAt,
  };
}

function phaseOf(row: MessageRow): Phase {
  const { status, reason, ticket, evidence, outcome, outcomeDetail, failure, greenShown } = row;
  const { waitsFor, resumesAt, progressAt, stall } = row;
  const cause: Cause | null = JSON.parse(row.cause ?? 'null');
  switch (status) {
    case 'sending':
      return { status, ticket, cause };
    case 'delivered':
      return {
        status,
        evidence: JSON.parse(String(evidence)),
        outcome: outcome ?? 'unknown',
        outcomeDetail,
        failure,
        waitsFor,
        resumesAt,
        progressAt,
        stall,
        outcomeAt: row.outcomeAt ?? row.updatedAt,
        answer: storedAnswerOf(row),
        isGreenShown: greenShown === 1,
        ...(row.work && { work: JSON.parse(row.work) }),
      };
    case 'cancelled':
      return { status, cause };
    default:
      return { status, reason: reason ?? 'error', cause };
  }
}

function storedAnswerOf({
  answer: digest,
  answerSource,
  answerCut,
  answerAsks,
}: MessageRow): StoredAnswer | null {
  if (digest === null) return null;
  return {
    digest,
    source: answerSource ?? 'transcript',
    isCut: answerCut === 1,
    endsWithQuestion: answerAsks === 1,
  };
}

function pasteOf({ typedAt, typedSeq, shown, watch, record }: MessageRow): Paste | null {
  if (typedAt === null) return null;
  return {
    typedAt,
    seq: typedSeq ?? 0,
    shown,
    awaited: JSON.parse(watch ?? 'null'),
    record: JSON.parse(record ?? 'null'),
  };
}

/** Always in the same order, so that equal places are equal texts. */
export function encodePlace({ path, offset }: RecordPlace): string {
  return JSON.stringify({ path, offset });
}
