import { answerOf } from '../delivery/progress.ts';
import type { Receipt } from '../delivery/receipt.ts';
import type { Reply } from '../delivery/reply.ts';
import type { Context } from './shared/context.ts';

/** Adds the stored answer to a receipt. It looks at no pane. */
export function withAnswer({ ledger: { messages } }: Context, receipt: Receipt): Reply {
  const stored = receipt.outcome === 'answered' ? answerOf(messages.get(receipt.id).progress) : null;
  return {
    ...receipt,
    answer: stored && messages.text(stored.digest),
    answerSource: stored?.source ?? null,
    answerCut: stored?.isCut ?? false,
  };
}
