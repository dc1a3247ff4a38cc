import type { Core } from '../../delivery/core.ts';
import { follow } from '../../delivery/follow.ts';
import { cancel, codeFor, noteRead, retry } from '../../delivery/mail.ts';
import { receiptOf } from '../../delivery/receipt.ts';
import { isOpen, STATUS_LOOKS } from '../../delivery/status.ts';
import type { Message, TimelineEvent } from '../../ledger/message.ts';
import { oneLine } from '../../screen/plain.ts';
import { formatClock } from '../../time.ts';
import { type GlobalOptions, withCore } from '../context.ts';
import { paint, print, printJson, table, tell } from '../output.ts';
import { receiptLines, report } from '../receipts.ts';

export function readCommand(id: string, options: GlobalOptions): Promise<void> {
  // No config: a mistake in it must not keep a message from its reader.
  return withCore(options, (core) => read(core, id, options), {});
}

async function read(core: Core, id: string, options: GlobalOptions): Promise<void> {
  const { messages } = core.ledger;
  const message = messages.get(id);
  const { sender, recipient, createdAt, status } = message;
  const code = await codeFor(core, message);
  const text = messages.text(message.body);
  const sent = `${new Date(createdAt).toDateString()} ${formatClock(createdAt)}`;
  tell(
    `Message ${id} from ${sender} to ${recipient}, ${sent}${status === 'cancelled' ? ', since withdrawn' : ''}. Code ${code}`,
  );
  if (options.json) return printJson({ ...receiptOf(core, await noteRead(core, id)), text });
  const failed = await new Promise((resolve) =>
    process.stdout.write(process.stdout.isTTY ? `${text}\n` : text, resolve),
  );
  if (!failed) await noteRead(core, id);
}

export function receiptCommand(id: string, options: GlobalOptions & { wait?: number }): Promise<void> {
  return withCore(options, async (core) => {
    const [message] = (await follow(core, [id], options.wait)) as [Message];
    const receipt = receiptOf(core, message);
    const timeline = core.ledger.messages.timeline(id);
    const proof = receipt.evidence?.lines.map((line) => `  ${paint('dim', '│')} ${oneLine(line)}`) ?? [];
    if (options.json) printJson({ ...receipt, timeline });
    else print(...receiptLines(receipt), ...proof, '', ...table(timeline.map(eventRow)));
    process.exitCode = STATUS_LOOKS[receipt.status].exitCode;
  });
}

export function retryCommand(id: string, options: GlobalOptions): Promise<void> {
  return withCore(options, async (core) => report([await retry(core, id)], options.json));
}

export function cancelCommand(id: string, options: GlobalOptions): Promise<void> {
  return withCore(options, async (core) => {
    const receipt = await cancel(core, id);
    if (options.json) printJson(receipt);
    else print(...receiptLines(receipt));
    // Its host could not be told, so it is not withdrawn yet.
    if (isOpen(receipt.status)) process.exitCode = STATUS_LOOKS[receipt.status].exitCode;
  });
}

function eventRow({ at, kind, detail }: TimelineEvent): string[] {
  return [`  ${paint('dim', formatClock(at, { seconds: true }))}`, kind, oneLine(detail)];
}
