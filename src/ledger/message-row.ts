import type { Message, MessageOptions } from '../message/message.ts';
import {
  type Copy,
  type Phase,
  type Reason,
  type RecordPlace,
  type Remote,
  reasonOf,
  type Status,
  ticketOf,
} from '../message/progress.ts';
import type { Answer, Outcome } from '../message/turn.ts';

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
  answer: string | null;
  answerSource: Answer['source'] | null;
  answerCut: number;
  releasedAt: number | null;
  greenShown: number;
  typedAt: number | null;
  typedSeq: number | null;
  record: string | null;
  shown: string | null;
  watch: string | null;
}

type StoredOptions = MessageOptions & { remote?: Remote & Pick<MessageOptions, 'slash'> };

export function toRow({ typedText, options, notes, progress, ...fields }: Message): MessageRow {
  const { copy, remote } = progress;
  const delivered = progress.status === 'delivered' ? progress : undefined;
  return {
    ...fields,
    wire: typedText,
    options: JSON.stringify(remote ? { ...options, remote: { ...remote, slash: options.slash } } : options),
    notes: JSON.stringify(notes),
    status: progress.status,
    reason: reasonOf(progress),
    cause: progress.status === 'delivered' ? null : (progress.cause ?? null),
    ticket: ticketOf(progress),
    evidence: delivered ? JSON.stringify(delivered.evidence) : null,
    outcome: delivered?.outcome ?? null,
    outcomeDetail: delivered?.outcomeDetail ?? null,
    outcomeAt: delivered?.outcomeAt ?? null,
    answer: delivered?.answer?.digest ?? null,
    answerSource: delivered?.answer?.source ?? null,
    answerCut: Number(delivered?.answer?.isCut ?? false),
    releasedAt: progress.releasedAt ?? null,
    greenShown: Number(delivered?.isGreenShown ?? false),
    late: Number(progress.late),
    typedAt: copy?.typedAt ?? null,
    typedSeq: copy?.seq ?? null,
    record: copy?.record ? encodePlace(copy.record) : null,
    shown: copy?.shown ?? null,
    watch: copy?.tracking ? JSON.stringify(copy.tracking) : null,
  };
}

export function fromRow(row: MessageRow): Message {
  const {
    id,
    batch,
    sender,
    recipient,
    socket,
    agent,
    pane,
    kind,
    cwd,
    body,
    preview,
    idempotencyKey,
    code,
  } = row;
  const { senderKey, createdAt, updatedAt } = row;
  const { remote, ...options }: StoredOptions = JSON.parse(row.options);
  return {
    ...{ id, batch, sender, recipient, socket, agent, pane, kind, cwd, body, preview, idempotencyKey, code },
    senderKey,
    typedText: row.wire,
    options: remote ? { ...options, slash: remote.slash } : options,
    notes: JSON.parse(row.notes),
    progress: {
      ...phaseOf(row),
      copy: copyOf(row),
      late: row.late === 1,
      releasedAt: row.releasedAt ?? undefined,
      remote: remote ?? null,
    },
    createdAt,
    updatedAt,
  };
}

function phaseOf(row: MessageRow): Phase {
  const { status, reason, cause, ticket, evidence, outcome, outcomeDetail, greenShown } = row;
  switch (status) {
    case 'sending':
      return { status, ticket, cause };
    case 'delivered':
      return {
        status,
        evidence: JSON.parse(String(evidence)),
        outcome: outcome ?? 'unknown',
        outcomeDetail,
        outcomeAt: row.outcomeAt ?? row.updatedAt,
        answer:
          row.answer === null
            ? null
            : { digest: row.answer, source: row.answerSource ?? 'transcript', isCut: row.answerCut === 1 },
        isGreenShown: greenShown === 1,
      };
    case 'cancelled':
      return { status, cause };
    default:
      return { status, reason: reason ?? 'error', cause };
  }
}

function copyOf({ typedAt, typedSeq, shown, watch, record }: MessageRow): Copy | null {
  if (typedAt === null) return null;
  return {
    typedAt,
    seq: typedSeq ?? 0,
    shown,
    tracking: JSON.parse(watch ?? 'null'),
    record: JSON.parse(record ?? 'null'),
  };
}

/** Always in the same order, so that equal places are equal texts. */
export function encodePlace({ path, offset }: RecordPlace): string {
  return JSON.stringify({ path, offset });
}
