import { type Command, Option } from 'commander';
import { withApi } from '../api/api.ts';
import { isOpen, STATUSES, type Status } from '../delivery/progress.ts';
import type { Receipt } from '../delivery/receipt.ts';
import { outcomeInWords, STATUS_STYLES } from '../delivery/wording.ts';
import type { TimelineEvent } from '../ledger/messages.ts';
import { Failure } from '../system/errors.ts';
import { oneLine } from '../system/text.ts';
import { formatClock } from '../system/time.ts';
import { apiOptions, count, duration, type GlobalOptions, ids, pastTime, run, word } from './command.ts';
import { paint, print, printFailure, printJson, printNote, table, toJson, writeStdout } from './output.ts';
import { printReceipts, receiptLines } from './receipts.ts';

const REPORT_HELP = `
Whatever its age, a message is listed while it is undelivered or under way, or has
an alarm that nobody has acknowledged.`;

interface LogOptions extends GlobalOptions {
  to?: string;
  from?: string;
  status?: Status;
  since?: number;
  grep?: string;
  limit?: number;
  key?: string[];
}

export function addMailCommands(program: Command): void {
  const byId = (name: string, description: string): Command =>
    program.command(name).description(description).argument('<id>');
  program
    .command('report')
    .description('what needs you, and then what became of each message')
    .option('--since <time>', 'since the last 22:00, or for the last 2h (default: 18h)', pastTime)
    .addHelpText('after', REPORT_HELP)
    .action(run(reportCommand));
  program
    .command('inbox')
    .description('list the undelivered messages, oldest first')
    .argument('[name]', "only those to this agent, list or glob (default: all, or an agent's own)")
    .action(run(inboxCommand));
  program
    .command('log')
    .description('list all messages, oldest first')
    .option('--to <target>', 'only those to this agent, list or glob')
    .option('--from <name>', 'only those from this sender')
    .addOption(new Option('--status <status>', 'only those with this status').choices(STATUSES))
    .option('--since <time>', 'only those that moved on since the last 06:00, or in the last 2h', pastTime)
    .option('--grep <text>', 'only those with this in their text or answer, in any case', word)
    .addOption(
      new Option('--key <key>', 'only those with this idempotency key; may be repeated')
        .argParser((key, keys: string[] = []) => [...keys, key])
        .conflicts(['to', 'from', 'status', 'since', 'grep', 'limit']),
    )
    .option('-n, --limit <count>', 'only the latest ones', count)
    .action(run(logCommand));
  byId('read', "print a message's text").action(run(readCommand));
  byId('receipt', 'look again, and print the timeline and the evidence')
    .option('--wait <duration>', 'stay until it is delivered, for this long at most', duration)
    .action(run(receiptCommand));
  byId('retry', 'try an undelivered message again').action(run(retryCommand));
  program
    .command('cancel')
    .description('withdraw undelivered messages')
    .argument('<id...>', 'one id, or several', ids)
    .action(run(cancelCommand));
}

function reportCommand(options: GlobalOptions & { since?: number }): Promise<void> {
  return withApi(apiOptions(options), async (api) => {
    const report = await api.report(options.since);
    const choices = report.choices.map((choice) => ({ type: 'choice', ...choice }));
    if (options.json) printJson(report.entries, choices);
    else (await import('./tables/report.ts')).printReport(report);
    for (const { at, detail } of api.warnings()) printNote(`${formatClock(at)} ${detail}`);
  });
}

function inboxCommand(name: string | undefined, options: GlobalOptions): Promise<void> {
  return withApi(apiOptions(options), async (api) => {
    const receipts = await api.inbox(name);
    if (options.json) printJson(receipts);
    else if (receipts.length > 0) (await import('./tables/messages.ts')).printMessages(api, receipts);
    else printNote(`Nothing is undelivered${name === undefined ? '' : ` to ${name}`}.`);
  });
}

function logCommand(options: LogOptions): Promise<void> {
  const { to, from, status, since, grep, limit, key: keys } = options;
  return withApi(apiOptions(options), async (api) => {
    const receipts = await api.log({ to, from, status, limit, keys, since, grep });
    if (options.json) printJson(receipts);
    else if (receipts.length > 0) (await import('./tables/messages.ts')).printLog(api, receipts);
    else printNote('No messages match.');
  });
}

async function readCommand(id: string, options: GlobalOptions): Promise<void> {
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

function receiptCommand(id: string, options: GlobalOptions & { wait?: number }): Promise<void> {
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

async function retryCommand(id: string, options: GlobalOptions): Promise<void> {
  printReceipts([await withApi(apiOptions(options), (api) => api.retry(id))], options.json);
}

async function cancelCommand(ids: string[], options: GlobalOptions): Promise<void> {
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
