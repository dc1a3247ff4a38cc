import { type Addressee, recipientOf } from '../delivery/address.ts';
import type { Message } from '../delivery/message.ts';
import { isOpen } from '../delivery/progress.ts';
import { hasExpired } from '../delivery/waiting.ts';
import { describeCause } from '../delivery/wording.ts';
import type { Context } from '../machines/context.ts';
import { answerPreviewOf, receiptFor, resumeCommandFor } from '../machines/receipts.ts';
import { type Fault, faultOf, NO_COURIER, PAUSED, rootsIn } from '../plans/faults.ts';
import { mendingOf } from '../plans/mended.ts';
import { type ReportEntry, reportEntry } from '../plans/report.ts';
import { memo } from '../system/memo.ts';

// The facts behind a row of the report, or of a plan's tree.

/** Returns a function that makes a message's row. `troubles` says, by socket, why one could not be asked just now. */
export function entriesAmong(
  context: Context,
  agents: Addressee[],
  troubles?: Map<string, string>,
): (message: Message) => ReportEntry {
  const { ledger } = context;
  const { messages, alarms } = ledger;
  const now = Date.now();
  const rootOf = rootsIn(messages, now);
  const limited = messages.everLimited();
  const halts = memo<{ halt: Fault | undefined }>(Infinity);
  const nameOf = (message: Message): string | null =>
    message.progress.remote ? message.recipient : (recipientOf(message, agents)?.name ?? null);

  return function entryFor(message: Message): ReportEntry {
    const { id, progress, options, socket } = message;
    const root = rootOf(message);
    const followUps = (options.followUps ?? []).flatMap((each) => messages.find(each) ?? []);
    const receipt = receiptFor(context, message);
    return reportEntry(receipt, {
      now,
      isOverdue:
        isOpen(progress.status) &&
        (['overdue', 'deadline', 'expired'] as const).some((cause) => alarms.has(id, cause)),
      trouble: troubles?.get(socket),
      halt: hasExpired(message, now)
        ? undefined
        : halts(socket, () => ({ halt: haltOn(ledger, socket) })).halt,
      remedy: () => faultOf(root, now, ledger.started, nameOf(root)).remedy,
      mended: mendingOf(message, followUps, limited.has(id) ? messages.timeline(id) : []),
      cause: describeCause(message),
      resumeCommand() {
        if (progress.remote) return progress.remote.hints?.resumeCommand ?? null;
        return recipientOf(message, agents) ? null : resumeCommandFor(context, message);
      },
      answerPreview: answerPreviewOf(context, message),
    });
  };
}

export function haltOn({ pause, roles }: Context['ledger'], socket: string): Fault | undefined {
  if (pause.current()) return PAUSED;
  return roles.isCourierRunning(socket) || roles.isCourierStarting(socket) ? undefined : NO_COURIER;
}
