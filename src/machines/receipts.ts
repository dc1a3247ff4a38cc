import type { Message } from '../delivery/message.ts';
import { answerOf, outcomeOf } from '../delivery/progress.ts';
import { type Receipt, receiptOf } from '../delivery/receipt.ts';
import type { Reply } from '../delivery/reply.ts';
import type { MailLedger } from '../delivery/store.ts';
import { operatorName, originAmong } from '../fleet/caller.ts';
import { resumeLine } from '../fleet/started/session.ts';
import { isFailure, orElse } from '../system/errors.ts';
import { oneLine, shellQuote } from '../system/text.ts';
import { isUnderWay } from '../turns/turn.ts';
import { callerKey } from './caller.ts';
import type { Context } from './context.ts';

export function receiptFor({ ledger, server }: Context, message: Message, repeat = false): Receipt {
  return receiptOf(ledger, message.progress.remote ? server.socket : message.socket, message, repeat);
}

/** Adds the stored answer to a receipt. It looks at no pane. */
export function withAnswer({ ledger: { messages } }: Context, receipt: Receipt): Reply {
  const hasEnded = receipt.outcome !== null && !isUnderWay(receipt.outcome);
  const said = hasEnded ? answerOf(messages.get(receipt.id).progress) : null;
  const stored = receipt.outcome === 'answered' ? said : null;
  return {
    ...receipt,
    answer: stored && messages.text(stored.digest),
    wordsSoFar: (said && !stored && messages.text(said.digest)) || null,
    answerSource: stored?.source ?? null,
    answerCut: stored?.isCut ?? false,
  };
}

/** The start of a message's answer, on one line. */
export function answerPreviewOf({ ledger }: Context, { progress }: Message): string | null {
  const stored = outcomeOf(progress) === 'answered' ? answerOf(progress) : null;
  return (
    stored && (/^.{0,200}/u.exec(oneLine(ledger.messages.text(stored.digest).slice(0, 4000)))?.[0] ?? '')
  );
}

/** The line that brings back a message's recipient, which has gone. */
export function resumeCommandFor({ ledger, profiles }: Context, message: Message): string | null {
  const { socket, recipient, agent, kind, cwd } = message;
  if (ledger.started.find(socket, recipient)) return `readback restart ${shellQuote(recipient)}`;
  const [last] = ledger.messages.lastTyped(agent, 1);
  const [profile, path] = [profiles.of(kind), last?.progress.paste?.record?.path];
  return profile && path ? resumeLine(profile, path, cwd) : null;
}

/** Call it as a sender is given these receipts. After a green, the same text from that sender is a new message. */
export function noteGreenShown({ messages }: MailLedger, shown: Message[]): void {
  for (const { id, progress } of shown) {
    // If the ledger cannot be written, the next such send is taken for a repeat, and types nothing.
    if (progress.status === 'delivered')
      orElse(undefined, isFailure, () => messages.apply(id, { type: 'green-shown', at: Date.now() }));
  }
}

/** The receipt of a message that the caller asked about, who may be its sender. */
export function receiptForCaller(context: Context, message: Message): Receipt {
  if (isAskedBySender(context, message)) noteGreenShown(context.ledger, [message]);
  return receiptFor(context, message);
}

/** An operator's look at an agent's receipt shows that agent nothing, and the reverse. */
function isAskedBySender(context: Context, { socket, senderKey, progress }: Message): boolean {
  if (progress.status !== 'delivered' || !progress.late) return false;
  // A name that was given with --from can be anyone's.
  if (senderKey?.startsWith('name:') && senderKey !== `name:${operatorName()}`) return true;
  const key = callerKey(context, originAmong(context.ledger.knownAgents.on(socket), context.profiles));
  return key ? senderKey === key : senderKey === null || senderKey.startsWith('name:');
}
