import { Refusal } from '../errors.ts';
import type { Message } from '../ledger/message.ts';
import { randomWord } from '../ledger/messages.ts';
import { isRunning } from '../processes/processes.ts';
import { callerAmong } from './caller.ts';
import type { Core } from './core.ts';
import { ensureCourier, withUnderstudy } from './courier/detach.ts';
import { recipientOf } from './courier/duties.ts';
import { follow } from './follow.ts';
import { agentsKnown, type Known } from './inbox.ts';
import { type Receipt, receiptOf } from './receipt.ts';
import { deliver } from './send/deliver.ts';
import { reopen } from './send/reopen.ts';
import { outcomeOf } from './send/send.ts';
import { acceptEvidence, moveTo } from './transitions.ts';

/** A person asks for a message again. One that turns out delivered, or still queued, is left alone. */
export async function retry(anyCore: Core, id: string): Promise<Receipt> {
  const { socket, options } = anyCore.ledger.messages.get(id);
  const core = anyCore.at(socket);
  const sent = await withUnderstudy(core, async () =>
    options.remote ? (await import('../hosts/mail.ts')).retryRemote(core, id) : retryHere(core, id),
  );
  ensureCourier(core);
  return receiptOf(core, sent);
}

async function retryHere(core: Core, id: string): Promise<Message> {
  const message = await outcomeOf(core, id);
  if (!['inbox', 'unconfirmed', 'cancelled'].includes(message.status)) return message;
  const agent = recipientOf(message, (await core.fleet.roll()).agents);
  if (!agent) return noteExited(core, message);
  const reopened = reopen(core, message, agent, 'a retry');
  return reopened ? deliver(core, reopened) : message;
}

/** Whatever held the message up before, this is why a retry did nothing. */
function noteExited({ ledger }: Core, { id, status, reason, recipient, updatedAt }: Message): Message {
  return ledger.db.transaction(() => {
    const message = ledger.messages.get(id);
    if (message.updatedAt !== updatedAt || reason === 'exited') return message;
    return status === 'cancelled'
      ? moveTo(ledger, message, { status, reason, cause: `${recipient} has since exited` })
      : moveTo(ledger, message, { status, reason: 'exited' });
  });
}

/** Withdraws a message. No pane is touched, so text that is already in a box or a queue stays there. */
export async function cancel(core: Core, id: string): Promise<Receipt> {
  const { ledger } = core;
  if (ledger.messages.get(id).options.remote) {
    const message = await (await import('../hosts/mail.ts')).cancelRemote(core, id);
    ensureCourier(core);
    return receiptOf(core, message);
  }
  await follow(core, [id]);
  const cancelled = ledger.db.transaction(() => {
    const message = ledger.messages.get(id);
    if (message.status === 'delivered')
      throw new Refusal('delivered', `${id} was already delivered, and cannot be withdrawn.`);
    if (message.status === 'cancelled') return message;
    const cause = message.watch
      ? `its text may still be in the box or the queue of ${message.recipient}`
      : null;
    return moveTo(ledger, message, { status: 'cancelled', reason: 'cancelled', cause });
  });
  return receiptOf(core, cancelled);
}

/** Call it once the text has been handed over. It is a delivery only if the reader is the recipient. */
export async function noteRead(core: Core, id: string): Promise<Message> {
  const { ledger } = core;
  const message = ledger.messages.get(id);
  if (ledger.db.readOnly || message.status === 'delivered' || message.status === 'cancelled') return message;
  if (message.options.remote) return message;
  const reader = await recipientReading(core, message);
  if (!reader) return message;
  const lines = [`read by process ${process.pid}, under ${reader.name} (process ${reader.pid})`];
  return ledger.db.transaction(() => {
    const current = ledger.messages.get(id);
    return current.evidence
      ? current
      : acceptEvidence(ledger, current, { kind: 'read', at: Date.now(), lines });
  });
}

/**
 * The code for `read` to print. A pane keeps what is printed in it, and the recipient may start there later, so
 * a reader in a pane who is plainly someone else gets a code that proves nothing. In a sandbox nothing is plain.
 */
export async function codeFor(core: Core, message: Message): Promise<string> {
  const server = Number(process.env.TMUX?.split(',')[1]);
  const isInPlainView =
    server > 0 && isRunning(server) && !core.ledger.db.readOnly && !message.options.remote;
  return isInPlainView && !(await recipientReading(core, message)) ? `rb-${randomWord(12)}` : message.code;
}

/** The recipient, if it is the one that runs this process. */
async function recipientReading(core: Core, message: Message): Promise<Known | undefined> {
  const { agents } = await agentsKnown(core.at(message.socket));
  const reader = callerAmong(agents);
  return reader === recipientOf(message, agents) ? reader : undefined;
}
