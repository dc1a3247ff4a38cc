import { ensureCourier } from '../courier/detach.ts';
import { isOpen } from '../delivery/progress.ts';
import type { Receipt } from '../delivery/receipt.ts';
import { recipientOf } from '../delivery/recipient.ts';
import { originAmong } from '../fleet/caller.ts';
import { randomWord } from '../ledger/random-word.ts';
import { isFailure, orElse } from '../system/errors.ts';
import { isRunning } from '../system/processes/processes.ts';
import { liveOrKnownAgents } from './shared/agents.ts';
import type { Context } from './shared/context.ts';
import { receiptFor } from './shared/receipts.ts';

/** Passes a message's text to its reader. False unless the reader now has all of it. */
type Output = (text: string, receipt: Receipt) => boolean | Promise<boolean>;

interface Read {
  text: string;
  receipt: Receipt;
  /** To show the reader after the text. Null where the text did not all get through. */
  code: string | null;
}

/** Reads a message. That delivers it only if the reader is its recipient, and only once `output` has taken the text. */
export async function read(context: Context, id: string, output: Output = () => true): Promise<Read> {
  const { db, messages } = context.ledger;
  const message = messages.get(id);
  const text = messages.text(message.body);
  const receipt = receiptFor(context, message);
  if (!(await output(text, receipt))) return { text, receipt, code: null };
  // In a sandbox that cannot write the ledger, the code is the only evidence that there will be.
  if (db.readOnly || message.progress.remote) return { text, receipt, code: message.code };

  const { agents } = await liveOrKnownAgents(context.ledger, context.serverAt(message.socket));
  const origin = originAmong(agents, context.profiles);
  const reader = origin.is === 'agent' ? origin.agent : undefined;
  if (!reader || reader !== recipientOf(message, agents)) {
    // A pane keeps what is printed in it, and the recipient may start there later. So a reader who is known to be
    // someone else gets a dummy code. For any other, the code decides once it shows in the recipient's conversation.
    const isSomeoneElse = (reader || origin.is === 'operator') && isInPane();
    return { text, receipt, code: isSomeoneElse ? `rb-${randomWord(12)}` : message.code };
  }
  const at = Date.now();
  const evidence = {
    kind: 'read' as const,
    at,
    lines: [`read by process ${process.pid}, under ${reader.name} (process ${reader.pid})`],
  };
  const after = isOpen(message.progress.status)
    ? orElse(message, isFailure, () => messages.apply(id, { type: 'proven', at, evidence }))
    : message;
  if (after !== message) ensureCourier(context.ledger, message.socket);
  return { text, receipt: receiptFor(context, after), code: message.code };
}

/** A sandbox that hides processes hides the tmux server too, and then the reader may be the recipient after all. */
function isInPane(): boolean {
  const server = Number(process.env.TMUX?.split(',')[1]);
  return server > 0 && isRunning(server);
}
