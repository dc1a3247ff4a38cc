import { withApi } from '../../api/api.ts';
import { isOpen } from '../../delivery/progress.ts';
import type { Receipt } from '../../delivery/receipt.ts';
import { STATUS_STYLES } from '../../delivery/status-style.ts';
import { outcomeInWords } from '../../delivery/wording.ts';
import type { TimelineEvent } from '../../ledger/messages.ts';
import { oneLine } from '../../system/ansi/plain.ts';
import { Failure } from '../../system/errors.ts';
import { formatClock } from '../../system/time.ts';
import { apiOptions, type GlobalOptions } from '../context.ts';
import { paint, print, printFailure, printJson, printNote, table, toJson, writeStdout } from '../output.ts';
import { printReceipts, receiptLines } from '../receipts.ts';

export async function readCommand(id: string, options: GlobalOptions): Promise<void> {
  const { json } = options;
  function output(text: string, { from, to, createdAt, status }: Receipt): Promise<boolean> {
    const sent = `${new Date(createdAt).toDateString()} ${formatClock(createdAt)}`;
    printNote(
      `Message ${id} from ${from} to ${to}, ${sent}${status === 'cancelled' ? ', since withdrawn' : ''}.`,
    );
    // In JSON the text is the first field, and the receipt's follow once it has gone through.
    return writeStdout(json ? `${toJson({ text }).slice(0, -1)},` : text);
  }
  const { receipt, code } = await withApi({ ...apiOptions(options), withoutConfig: true }, (api) =>
    api.read(id, output),
  );
  if (code === null) return;
  if (json) print(toJson(receipt).slice(1));
  printNote(`${json ? '' : '\n'}End of message ${id}. Code ${code}`);
}

export function receiptCommand(id: string, options: GlobalOptions & { wait?: number }): Promise<void> {
  return withApi(apiOptions(options), async (api) => {
    const receipt = await api.receipt(id, { waitMs: options.wait });
    const { timeline } = api.inspect(id);
    const evidence = receipt.evidence?.lines.map((line) => `  ${paint('dim', '│')} ${oneLine(line)}`) ?? [];
    if (options.json) printJson({ ...receipt, timeline });
    else
      print(
        ...receiptLines(receipt),
        ...evidence,
        ...outcomeLines(receipt),
        '',
        ...table(timeline.map(eventRow)),
      );
    process.exitCode = STATUS_STYLES[receipt.status].exitCode;
  });
}

export async function retryCommand(id: string, options: GlobalOptions): Promise<void> {
  printReceipts([await withApi(apiOptions(options), (api) => api.retry(id))], options.json);
}

export async function cancelCommand(ids: string[], options: GlobalOptions): Promise<void> {
  const results = await withApi(apiOptions(options), (api) => api.cancelAll(ids));
  for (const result of results) {
    if (result instanceof Failure) printFailure(result, Boolean(options.json));
    else if (options.json) printJson(result);
    else print(...receiptLines(result));
  }
  process.exitCode = Math.max(...results.map(cancelExitCode));
}

function cancelExitCode(result: Receipt | Failure): number {
  if (result instanceof Failure) return result.exitCode;
  // Its host could not be told, so it is not withdrawn yet.
  return isOpen(result.status) ? STATUS_STYLES[result.status].exitCode : 0;
}

/** `receiptLines` has already told of a failure. */
function outcomeLines({ id, to, outcome, outcomeDetail }: Receipt): string[] {
  if (!outcome || outcome === 'failed') return [];
  const next = outcome === 'answered' ? `. \`readback reply ${id}\` prints the answer.` : '';
  return [`  outcome: ${oneLine(outcomeInWords(to, outcome, outcomeDetail))}${next}`];
}

function eventRow({ at, kind, detail }: TimelineEvent): string[] {
  return [`  ${paint('dim', formatClock(at, { seconds: true }))}`, kind, oneLine(detail)];
}
