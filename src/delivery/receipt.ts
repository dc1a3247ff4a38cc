import { hostOf } from '../hosts/address.ts';
import type { Evidence, Message, Status } from '../ledger/message.ts';
import type { Core } from './core.ts';
import { isCourierStarting } from './courier/detach.ts';
import { awaitsCourier } from './courier/duties.ts';
import { isCourierRunning } from './courier/election.ts';
import { readCommand } from './read-command.ts';
import { describe } from './wording.ts';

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
  status: Status;
  /** A fixed word for why it is not delivered; null once it is. */
  reason: string | null;
  /** The same in prose, such as "mgr-web is scrolled up". */
  detail: string;
  /** Whether its text was pasted, and so may be in the recipient's box. */
  typed: boolean;
  evidence: Evidence | null;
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
  deadline: number | null;
  idempotencyKey: string | null;
  createdAt: number;
  updatedAt: number;
}

export function receiptOf(core: Core, message: Message, repeat = false): Receipt {
  return {
    id: message.id,
    from: message.sender,
    to: message.recipient,
    host: hostOf(message.socket),
    status: message.status,
    reason: message.reason,
    detail: describe(message),
    typed: (message.typedAt !== null && !message.options.pointer) || message.reason === 'link-lost',
    evidence: message.evidence,
    readCommand: readCommand(core.ledger.home, message),
    courier: isInCouriersHands(core, message),
    preview: message.preview,
    notes: message.notes,
    repeat,
    late: message.late && message.status === 'delivered',
    deadline: message.options.deadline ?? null,
    idempotencyKey: message.idempotencyKey,
    batch: message.batch,
    agent: message.agent,
    pane: message.pane,
    createdAt: message.createdAt,
    updatedAt: message.updatedAt,
  };
}

function isInCouriersHands(core: Core, message: Message): boolean {
  const { remote } = message.options;
  if (!awaitsCourier(message, Date.now()) || remote?.withdrawn) return false;
  if (remote?.seen) return remote.seen.courier;
  // What a host refused is forwarded again only by a retry.
  return !(remote && message.reason === 'error') && hasCourier(core.at(message.socket));
}

function hasCourier(core: Core): boolean {
  return isCourierStarting(core) || isCourierRunning(core);
}
