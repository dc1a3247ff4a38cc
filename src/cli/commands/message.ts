import type { Core } from '../../delivery/core.ts';
import { follow } from '../../delivery/follow.ts';
import { cancel, codeFor, noteRead, retry } from '../../delivery/mail.ts';
import { receiptOf } from '../../delivery/receipt.ts';
import { isOpen, STATUS_LOOKS } from '../../delivery/status.ts';
import type { Message, TimelineEvent } from '../../ledger/message.ts';
import { oneLine } from '../../screen/plain.ts';
import { formatClock } from '../../time.ts';
import { type GlobalOptions, withCore } from '../context.ts';
import { handOver, paint, print, printJson, table, tell, toJson } from '../output.ts';
import { receiptLines, report } from '../receipts.ts';

export function readCommand(id: string, options: GlobalOptions): Promise<void> {
  // No config: a mistake in it must not keep a message from its reader.
  return withCore(options, (core) => read(core, id, options), {});
}

/** Whatever proves a read comes after the text, and only if its reader took all of that. */
async function read(core: Core, id: string, { json }: GlobalOptions): Promise<void> {
  const { messages } = core.ledger;
  const message = messages.get(id);
  const { sender, recipient, createdAt, status } = message;
  const text = messages.text(message.body);
  const sent = `${new Date(createdAt).toDateString()} ${formatClock(createdAt)}`;
  const withdrawn = status === 'cancelled' ? ', since withdrawn' : '';
  tell(`Message ${id} from ${sender} to ${recipient}, ${sent}${withdrawn}.`);

  // In JSON the text is the first field, and the receipt's follow once it has gone through.
  if (!(await handOver(json ? `${toJson({ text }).slice(0, -1)},` : text))) return;
  const code = await codeFor(core, message);
  const after = await noteRead(core, id).catch(() => message);
  if (json) print(toJson(receiptOf(core, after)).slice(1));
  tell(`${json ? '' : '\n'}End of message ${id}. Code ${code}`);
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
