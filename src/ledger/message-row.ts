import type { Message, MessageOptions } from '../message/message.ts';
import {
  evidenceOf,
  type Phase,
  type Reason,
  type Remote,
  reasonOf,
  type Status,
  type Tracking,
  ticketOf,
} from '../message/progress.ts';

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
  typedAt: number | null;
  shown: string | null;
  watch: string | null;
}

type StoredOptions = MessageOptions & { remote?: Remote & Pick<MessageOptions, 'slash'> };
type StoredTracking = Tracking & { veiled?: boolean };

export function toRow({ typedText, options, notes, progress, ...fields }: Message): MessageRow {
  const { copy, remote } = progress;
  const evidence = evidenceOf(progress);
  return {
    ...fields,
    wire: typedText,
    options: JSON.stringify(remote ? { ...options, remote: { ...remote, slash: options.slash } } : options),
    notes: JSON.stringify(notes),
    status: progress.status,
    reason: reasonOf(progress),
    cause: progress.status === 'delivered' ? null : (progress.cause ?? null),
    ticket: ticketOf(progress),
    evidence: evidence && JSON.stringify(evidence),
    late: Number(progress.late),
    typedAt: copy?.typedAt ?? null,
    shown: copy?.shown ?? null,
    watch: copy?.tracking ? encodeTracking(copy.tracking) : null,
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
  const { typedAt, shown, watch, createdAt, updatedAt } = row;
  const { remote, ...options }: StoredOptions = JSON.parse(row.options);
  return {
    ...{ id, batch, sender, recipient, socket, agent, pane, kind, cwd, body, preview, idempotencyKey, code },
    typedText: row.wire,
    options: remote ? { ...options, slash: remote.slash } : options,
    notes: JSON.parse(row.notes),
    progress: {
      ...phaseOf(row),
      copy:
        typedAt === null ? null : { typedAt, shown, tracking: watch === null ? null : decodeTracking(watch) },
      late: row.late === 1,
      remote: remote ?? null,
    },
    createdAt,
    updatedAt,
  };
}

function phaseOf({ status, reason, cause, ticket, evidence }: MessageRow): Phase {
  switch (status) {
    case 'sending':
      return { status, ticket, cause };
    case 'delivered':
      return { status, evidence: JSON.parse(String(evidence)) };
    case 'cancelled':
      return { status, cause };
    default:
      return { status, reason: reason ?? 'error', cause };
  }
}

function encodeTracking({ partlyHidden, ...tracking }: Tracking): string {
  return JSON.stringify({ ...tracking, veiled: partlyHidden });
}

function decodeTracking(json: string): Tracking {
  const { veiled, ...tracking }: StoredTracking = JSON.parse(json);
  return { ...tracking, partlyHidden: veiled };
}
