import { type Command, Option } from 'commander';
import { type Api, withApi } from '../api/api.ts';
import type { LogQuery } from '../api/inbox.ts';
import { isOpen, STATUSES } from '../delivery/progress.ts';
import type { Receipt } from '../delivery/receipt.ts';
import { describePause, STATUS_STYLES } from '../delivery/wording.ts';
import type { TimelineEvent } from '../ledger/log.ts';
import { type Failure, isFailure, Refusal } from '../system/errors.ts';
import { oneLine } from '../system/text.ts';
import { formatClock } from '../system/time.ts';
import { outcomeInWords } from '../turns/wording.ts';
import {
  apiOptions,
  count,
  duration,
  type GlobalOptions,
  ids,
  pastTime,
  run,
  runWithApi,
  word,
} from './command.ts';
import {
  paint,
  print,
  printFailure,
  printJson,
  printNote,
  printResult,
  table,
  toJson,
  writeStdout,
} from './output.ts';
import { printReceipts, receiptLines } from './receipts.ts';
import { printPlan } from './run.ts';
import { printLog, printMessages } from './tables/messages.ts';

interface PlanFlags extends GlobalOptions {
  plan?: string;
}

const REPORT_HELP = `
Whatever its age, a message is listed while it is undelivered or under way, or has
an alarm that nobody has acknowledged.`;

export function addMailCommands(program: Command): void {
  const byId = (name: string, description: string): Command =>
    program.command(name).description(description).argument('<id>');
  program
    .command('report')
    .description('what needs you, and then what became of each message')
    .option('--since <time>', 'since the last 22:00, or for the last 2h (default: 18h)', pastTime)
    .option('--from <name>', 'only the messages from this sender')
    .addOption(new Option('--plan <plan>', "only this plan's steps, as a tree").conflicts(['since', 'from']))
    .addHelpText('after', REPORT_HELP)
    .action(runWithApi(reportCommand));
  program
    .command('inbox')
    .description('list the undelivered messages, oldest first')
    .argument('[name]', "only those to this agent, list or glob (default: all, or an agent's own)")
    .action(runWithApi(inboxCommand));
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
    .action(runWithApi(logCommand));
  byId('read', "print a message's text").action(run(readCommand));
  byId('receipt', 'look again, and print the timeline and the evidence')
    .option('--wait <duration>', 'stay until it is delivered, for this long at most', duration)
    .action(runWithApi(receiptCommand));
  byId('retry', 'try an undelivered message again').action(runWithApi(retryCommand));
  program
    .command('cancel')
    .description('withdraw undelivered messages, or end their recovery')
    .argument('[id...]', 'one id, or several', ids)
    .option('--plan <plan>', 'all that is left of this plan')
    .action(runWithApi(cancelCommand));
}

async function reportCommand(api: Api, { since, from, plan, json }: PlanFlags & LogQuery): Promise<void> {
  if (plan !== undefined) return printPlan(await api.reportPlan(plan), json);
  const report = await api.report(since, from);
  const choices = report.choices.map((choice) => ({ type: 'choice', ...choice }));
  if (json) printJson(report.entries, choices);
  else (await import('./tables/report.ts')).printReport(report);
  const paused = api.paused();
  if (paused && json) printNote(describePause(paused));
  for (const { at, detail } of api.warnings()) printNote(`${formatClock(at)} ${detail}`);
}

async function inboxCommand(api: Api, name: string | undefined, { json }: GlobalOptions): Promise<void> {
  const receipts = await api.inbox(name);
  if (json) printJson(receipts);
  else if (receipts.length > 0) printMessages(api, receipts);
  else printNote(`Nothing is undelivered${name === undefined ? '' : ` to ${name}`}.`);
}

async function logCommand(api: Api, options: GlobalOptions & LogQuery & { key?: string[] }): Promise<void> {
  const receipts = await (options.key ? api.withKeys(options.key) : api.log(options));
  if (options.json) printJson(receipts);
  else if (receipts.length > 0) printLog(api, receipts);
  else printNote('No messages match.');
}

async function readCommand(id: string, options: GlobalOptions): Promise<void> {
  const { json } = options;
  function output(text: string, { from, to, createdAt, status }: Receipt): Promise<false | 'printed'> {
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

async function receiptCommand(
  api: Api,
  id: string,
  options: GlobalOptions & { wait?: number },
): Promise<void> {
  const receipt = await api.receipt(id, { waitMs: options.wait });
  const { timeline } = api.inspect(id);
  const evidence = receipt.evidence?.lines.map((line) => `  ${paint('dim', '│')} ${oneLine(line)}`) ?? [];
  const standing = [...receiptLines(receipt), ...evidence, ...outcomeLines(receipt)];
  printResult(options, { ...receipt, timeline }, standing, '', table(timeline.map(eventRow)));
  process.exitCode = STATUS_STYLES[receipt.status].exitCode;
}

async function retryCommand(api: Api, id: string, { json }: GlobalOptions): Promise<void> {
  printReceipts([await api.retry(id)], json);
}

async function cancelCommand(api: Api, ids: string[], options: PlanFlags): Promise<void> {
  if (ids.length > 0 === (options.plan !== undefined))
    throw new Refusal('usage', 'Give ids, or --plan NAME.');
  if (options.plan !== undefined) return printPlan(await api.cancelPlan(options.plan), options.json);
  const results = await api.cancelAll(ids);
  for (const result of results) {
    if (isFailure(result)) printFailure(result, Boolean(options.json));
    else if (result.status === 'delivered')
      printResult(options, result, `${result.id} gets no more follow-ups.`);
    else printResult(options, result, receiptLines(result));
  }
  process.exitCode = Math.max(...results.map(cancelExitCode));
}

function cancelExitCode(result: Receipt | Failure): number {
  if (isFailure(result)) return result.exitCode;
  // Its host could not be told, so it is not withdrawn yet.
  return isOpen(result.status) ? STATUS_STYLES[result.status].exitCode : 0;
}

/** `receiptLines` has already told of a failure. */
function outcomeLines(receipt: Receipt): string[] {
  const { id, to, outcome } = receipt;
  if (!outcome || outcome === 'failed') return [];
  const next = outcome === 'answered' ? `. \`readback reply ${id}\` prints the answer.` : '';
  return [`  outcome: ${oneLine(outcomeInWords(to, receipt))}${next}`];
}

function eventRow({ at, kind, detail }: TimelineEvent): string[] {
  return [`  ${paint('dim', formatClock(at, { seconds: true }))}`, kind, oneLine(detail)];
}
