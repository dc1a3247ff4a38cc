import type { Message } from '../delivery/message.ts';
import { isOpen } from '../delivery/progress.ts';
import { recipientOf } from '../delivery/recipient.ts';
import { previewOf } from '../delivery/reply.ts';
import { describeCause } from '../delivery/wording.ts';
import type { Choice } from '../ledger/choices.ts';
import { inReportOrder, type ReportEntry, reportEntry } from '../plans/report.ts';
import { liveOrKnownAgents } from './shared/agents.ts';
import type { Context } from './shared/context.ts';
import { receiptFor } from './shared/receipts.ts';
import { refresh } from './shared/refresh.ts';
import { withAnswer } from './with-answer.ts';

/** From the end of one working day until well into the next morning. */
const NIGHT_MS = 18 * 3_600_000;

/**
 * The messages that were sent, moved on or ended since a time. However old, it also has those that are undelivered
 * or under way, and those with an alarm that nobody has acknowledged.
 */
export async function report(
  context: Context,
  since: number = Date.now() - NIGHT_MS,
): Promise<{ since: number; entries: ReportEntry[]; choices: Choice[] }> {
  const { ledger, server } = context;
  const { messages, alarms } = ledger;
  const unfinished = (): Message[] => [...messages.open(), ...messages.underWay()];
  const before = unfinished();
  const troubles = new Map<string, string>();
  await refresh(context, before, (socket, { message }) => troubles.set(socket, message));
  await server.alarms.raiseDue();
  const { agents } = await liveOrKnownAgents(ledger, server);
  const ids = [...before, ...unfinished(), ...alarms.unacknowledged(), ...messages.log({ since })].map(
    ({ id }) => id,
  );

  function entryFor(message: Message): ReportEntry {
    const { id, progress, recipient } = message;
    const receipt = receiptFor(context, message);
    return reportEntry(receipt, {
      now: Date.now(),
      isOverdue:
        isOpen(progress.status) &&
        (['overdue', 'deadline', 'expired'] as const).some((cause) => alarms.has(id, cause)),
      trouble: troubles.get(message.socket),
      liveName: progress.remote ? recipient : recipientOf(message, agents)?.name,
      cause: describeCause(message),
      answerPreview: previewOf(withAnswer(context, receipt)),
    });
  }
  const found = [...new Set(ids)].flatMap((id) => messages.find(id) ?? []);
  const entries = inReportOrder(found.sort((a, b) => a.createdAt - b.createdAt).map(entryFor));
  return { since, entries, choices: ledger.choices.since(since) };
}
