import type { Command } from 'commander';
import type { Api } from '../api/api.ts';
import { MAX_TEXT_BYTES } from '../delivery/message.ts';
import type { Receipt } from '../delivery/receipt.ts';
import { describePause } from '../delivery/wording.ts';
import { Refusal } from '../system/errors.ts';
import { editExternally } from '../system/files/editor.ts';
import { futureTime, type GlobalOptions, runWithApi, word } from './command.ts';
import { printNote, printResult } from './output.ts';
import { printReceipts, receiptLines } from './receipts.ts';
import { textFrom } from './send.ts';

interface TextFlags extends GlobalOptions {
  file?: string;
}

const INTERRUPT_HELP = `
Exit codes:
  0 it was seen to stop   5 it was not   2 it is not working, and nothing was pressed`;

export function addRecoveryCommands(program: Command): void {
  const withText = (name: string, description: string, text: string): Command =>
    program
      .command(name)
      .description(description)
      .argument('<id>')
      .argument('[text]', text)
      .option('-f, --file <file>', 'read the text from a file');
  withText(
    'resume',
    'follow up on work that failed or was interrupted',
    'by default, to go on with the brief',
  )
    .addHelpText('after', '\nIt exits as send does.')
    .action(runWithApi(resume));
  withText(
    'edit',
    'change a message that was never typed, or a failed check',
    'with no text and no flag, it opens $EDITOR',
  )
    .option('--at <time>', 'keep it in the inbox until 06:00, or for 2h', futureTime)
    .option('--due <time>', 'raise an alarm unless it is answered by 06:00, or in 2h', futureTime)
    .option('--check <command>', 'its check; in place of one that has failed, it runs at once', word)
    .action(runWithApi(edit));
  program
    .command('interrupt')
    .description("stop an agent's turn, and watch it stop")
    .argument('<target>')
    .addHelpText('after', INTERRUPT_HELP)
    .action(runWithApi(interrupt));
  program
    .command('pause')
    .description('stop all waiting mail and all recovery on this machine')
    .action(runWithApi(pause));
  program.command('unpause').description('let them go on').action(runWithApi(unpause));
}

async function resume(api: Api, id: string, argument: string | undefined, flags: TextFlags): Promise<void> {
  printReceipts([await api.resume(id, await givenText(argument, flags))], flags.json);
}

async function edit(
  api: Api,
  id: string,
  argument: string | undefined,
  flags: TextFlags & { at?: string; due?: string; check?: string },
): Promise<void> {
  const { at, due, check } = flags;
  const text = await givenText(argument, flags);
  const receipt = await (text !== undefined || at || due || check
    ? api.edit(id, { text, at, due, check })
    : inEditor(api, id));
  printResult(flags, receipt, `Changed ${id}.`, receiptLines(receipt));
}

async function interrupt(api: Api, target: string, options: GlobalOptions): Promise<void> {
  const agent = await api.interrupt(target);
  printResult(options, agent, `${agent.name} has stopped.`);
}

function pause(api: Api, options: GlobalOptions): void {
  const paused = api.pause();
  printResult(options, { paused: true, ...paused }, describePause(paused));
}

async function unpause(api: Api, options: GlobalOptions): Promise<void> {
  const words = (await api.unpause()) ? 'Waiting mail and recovery go on.' : 'This machine was not paused.';
  printResult(options, { paused: false }, words);
}

async function givenText(argument: string | undefined, { file }: TextFlags): Promise<string | undefined> {
  return argument === undefined && file === undefined ? undefined : textFrom(argument, file);
}

async function inEditor(api: Api, id: string): Promise<Receipt> {
  // vi would read a script's input as its keys.
  if (!process.stdin.isTTY && !(process.env.VISUAL || process.env.EDITOR))
    throw new Refusal('usage', 'Give the new text, -f FILE, --at, --due or --check.');
  // Refused now, and not once the new text has been written.
  await api.edit(id, {});
  const text = await editExternally(api.inspect(id).text, MAX_TEXT_BYTES);
  return api.edit(id, { text }).catch((error: unknown) => {
    // The message may have gone while the editor was open, and the editor's file has been removed.
    if (text.trim()) printNote(`Your text, which was not used:\n\n${text}\n`);
    throw error;
  });
}
