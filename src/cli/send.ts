import { type Command, Option } from 'commander';
import { type Api, withApi } from '../api/api.ts';
import { MAX_TEXT_BYTES } from '../delivery/message.ts';
import type { Receipt } from '../delivery/receipt.ts';
import { mayYetBeAnswered } from '../delivery/reply.ts';
import { type DeclaredOption, MAIL_OPTIONS, type MailOptions, readMailOptions } from '../delivery/request.ts';
import { isFailure, orElse, Refusal } from '../system/errors.ts';
import { readText } from '../system/files/text-file.ts';
import { ENDING_SIGNALS } from '../system/processes/processes.ts';
import { oneLine } from '../system/text.ts';
import { outcomeInWords } from '../turns/wording.ts';
import {
  apiOptions,
  duration,
  futureTime,
  type GlobalOptions,
  ids,
  run,
  runWithApi,
  word,
} from './command.ts';
import { printNote, TIMED_OUT } from './output.ts';
import { printReceipts, printReplies } from './receipts.ts';

export const SEND_EXIT_CODES = `
Exit codes of send, receipt and retry:
  0 delivered   3 pending   4 in the inbox   5 unconfirmed   6 cancelled
  2 refused, 1 failed: nothing was recorded. After 3, 4 or 5, do not send again.`;

const SEND_EXAMPLES = `
Examples:
  readback send mgr-web 'run the tests'
  readback send 'mgr-*' -f brief.md --deadline 06:00
  readback send e2e -f next.md --after k3f9x2 --due 06:00
  git diff | readback send build1:reviewer`;

const EXIT_CODES = `
Exit codes:
  0 answered   3 working or blocked   7 failed, interrupted or unknown
  Undelivered: 3 pending   4 in the inbox   5 unconfirmed   6 cancelled`;

const ASK_HELP = `
Examples:
  readback ask reviewer 'is this branch safe to merge?' --timeout 10m
  git diff | readback ask 'review-*' --json
${EXIT_CODES}
  124 timed out. Do not send it again: \`readback reply ID\` gets the answer later.`;

/** Also holds a value for each flag of `MAIL_OPTIONS`. */
interface SendFlags extends GlobalOptions, Record<string, unknown> {
  file?: string;
  wait?: number;
  timeout?: number;
}

export function addSendCommands(program: Command): void {
  withSendFlags(program.command('send').description('send a message, and watch it arrive'))
    .option('--wait <duration>', 'stay until it is delivered, for this long at most', duration)
    .addHelpText('after', `${SEND_EXAMPLES}\n${SEND_EXIT_CODES}`)
    .action(run(send));
  withSendFlags(program.command('ask').description('send a message, and print its answer'))
    .option('--timeout <duration>', 'stop waiting for the answer after this long', duration)
    .addOption(new Option('--wait <duration>').argParser(duration).conflicts('timeout').hideHelp())
    .addHelpText('after', ASK_HELP)
    .action(run(ask));
  program
    .command('reply')
    .description("print a message's answer")
    .argument('<id>')
    .option('--wait <duration>', 'stay until its turn has ended, for this long at most', duration)
    .addHelpText('after', EXIT_CODES)
    .action(runWithApi(reply));
}

async function send(target: string, argument: string | undefined, flags: SendFlags): Promise<void> {
  const options = mailOptionsIn(flags);
  const text = await textFrom(argument, flags.file);
  await withApi(apiOptions(flags), async (api) => {
    const receipts = await api.send(target, text, {
      ...options,
      waitMs: flags.wait,
      onRecorded: (recorded) => onInterrupt(() => printReceipts(api.handOver(recorded), flags.json)),
    });
    printReceipts(receipts, flags.json);
  });
}

async function ask(target: string, argument: string | undefined, flags: SendFlags): Promise<void> {
  const options = mailOptionsIn(flags);
  const text = await textFrom(argument, flags.file);
  await withApi(apiOptions(flags), async (api) => {
    const timeoutMs = flags.timeout ?? flags.wait;
    const replies = await api.ask(target, text, {
      ...options,
      timeoutMs,
      onRecorded: (recorded) =>
        onInterrupt(() => printReplies(api.handOver(recorded).map(api.withAnswer), flags.json)),
      onWaiting: changeNotes(flags.json),
    });
    printReplies(replies, flags.json);
    if (timeoutMs === undefined || !replies.some(mayYetBeAnswered)) return;
    printNote('readback: timed out. Do not send it again.');
    process.exitCode = TIMED_OUT;
  });
}

async function reply(api: Api, id: string, flags: GlobalOptions & { wait?: number }): Promise<void> {
  printReplies(await api.reply([id], { waitMs: flags.wait }), flags.json);
}

/** The arguments and flags that `send` and `ask` share. */
function withSendFlags(command: Command): Command {
  command
    .argument(
      '<target>',
      "a name, pane id, session or window; a comma list; a glob such as 'mgr-*'; @GROUP; HOST:NAME",
    )
    .argument('[text]', 'the message; without it, -f or stdin')
    .option('-f, --file <file>', 'read the message from a file');
  for (const declared of Object.values(MAIL_OPTIONS)) command.addOption(flagFor(declared));
  return command.option('--no-recover', 'no recovery, whatever the config says');
}

function flagFor({ flag, help, takes }: DeclaredOption): Option {
  const option = new Option(flag, help);
  if (takes === 'switch') return option;
  if (takes === 'if-busy') return option.choices(['queue', 'inbox']);
  return takes === 'ids' ? option.argParser(ids) : option.argParser(takes === 'time' ? futureTime : word);
}

/** Called before the text is read, so that `--at 06:00` does not become tomorrow's while a slow pipe runs. */
function mailOptionsIn(flags: SendFlags): MailOptions {
  const given = Object.entries(MAIL_OPTIONS).map(([name, { flag }]) => {
    const option = new Option(flag);
    const value = flags[option.attributeName()];
    // commander gives `--no-type` as `type: false`.
    return [name, option.negate ? !value : value];
  });
  return readMailOptions(Object.fromEntries(given), Date.now());
}

export async function textFrom(argument: string | undefined, file: string | undefined): Promise<string> {
  if (argument !== undefined && file !== undefined) {
    throw new Refusal('usage', 'The text was given both as an argument and with -f. Give one of them.');
  }
  // Node has already decoded the arguments, and this is all that is left of a byte that was not UTF-8.
  if (argument?.includes('\ufffd')) {
    throw new Refusal(
      'bad-encoding',
      'The text is not valid UTF-8. Convert it with iconv, or give it with -f FILE.',
    );
  }
  if (argument !== undefined && argument !== '-') return argument;
  const wouldWaitForKeys = argument === undefined && file === undefined && process.stdin.isTTY;
  return wouldWaitForKeys ? '' : readText(file ?? '-', MAX_TEXT_BYTES);
}

/** Ctrl-C, or a tool's time limit, must not leave a message with no id printed and nobody to look after it. */
function onInterrupt(handOver: () => void): void {
  for (const signal of ENDING_SIGNALS) {
    process.once(signal, () => {
      // Once the ledger is closed, the result has been printed.
      orElse(undefined, isFailure, handOver);
      process.exit(process.exitCode ?? 1);
    });
  }
}

/** A wait can last for hours, so it says what it waits for, once for each change. With `--json`, only of a hold-up. */
function changeNotes(json: boolean | undefined): (receipts: Receipt[]) => void {
  const said = new Map<string, string>();
  return (receipts) => {
    for (const receipt of receipts.filter(mayYetBeAnswered)) {
      const { id, to, detail, outcome, waitsFor, stall } = receipt;
      if (json && !stall && (waitsFor ?? 'dialog') === 'dialog') continue;
      const words = outcome ? outcomeInWords(to, receipt) : `not delivered: ${detail}`;
      if (said.get(id) !== words) printNote(`${id}: ${oneLine(words)}`);
      said.set(id, words);
    }
  };
}
