import type { Command } from 'commander';
import { CONSENTS, TOPICS } from '../agents/learning/topics.ts';
import type { Api } from '../api/api.ts';
import { isFailure, keepFailure, Refusal } from '../system/errors.ts';
import { ENDING_SIGNALS } from '../system/processes/processes.ts';
import { oneLine } from '../system/text.ts';
import { type GlobalOptions, runWithApi } from './command.ts';
import { printNote, printResult } from './output.ts';
import { receiptLines } from './receipts.ts';

const HELP = `
It pastes and clears test texts, sends three harmless prompts, and stops at the first surprise.

Exit codes:
  0 saved, and a real send was answered   1 stopped, or that send failed
  2 refused: nothing was typed`;

type LearnOptions = GlobalOptions & { as: string; yes?: boolean; overwrite?: boolean };

export function addLearnCommand(program: Command): void {
  program
    .command('learn')
    .description('write a profile for the agent in a pane, by typing into it and watching')
    .argument('<pane>', 'its pane id, session or window')
    .requiredOption('--as <kind>', 'a name for the new kind, or a known kind to extend')
    .option('--yes', 'do not ask: the pane holds an idle agent with an empty box')
    .option('--overwrite', 'add to your own file of that kind, and keep a copy of it')
    .addHelpText('after', HELP)
    .action(runWithApi(learnCommand));
}

async function learnCommand(api: Api, target: string, options: LearnOptions): Promise<void> {
  const { as, yes, overwrite } = options;
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  for (const signal of ENDING_SIGNALS) process.once(signal, abort);
  const note = setTimeout(
    () => printNote('Learning. This takes about a minute; leave the pane alone.'),
    1500,
  );
  const result = await api.learn({ target, as, yes, overwrite }, stop.signal).catch(keepFailure);
  clearTimeout(note);
  for (const signal of ENDING_SIGNALS) process.off(signal, abort);
  if (isFailure(result)) {
    const flag = CONSENTS[result.code];
    if (!flag || options[flag]) throw result;
    if (!(await agrees(result.message)))
      throw new Refusal(result.code, `${result.message} To agree, give --${flag}.`);
    return learnCommand(api, target, { ...options, [flag]: true });
  }
  const { file, frames, notLearnt, test } = result;
  printResult(
    options,
    result,
    file
      ? `Saved ${file}, and its frames in ${frames}.`
      : `The profile of ${as} already reads all that was seen.`,
    receiptLines(test),
    test.outcome === 'answered' ? `  It answered: ${oneLine(test.answer ?? '')}` : '  No answer was read.',
    notLearnt.length > 0 ? ['Not learnt:', ...notLearnt.map((topic) => `  ${TOPICS[topic]}`)] : [],
  );
  if (test.outcome !== 'answered') process.exitCode = 1;
}

async function agrees(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  const { createInterface } = await import('node:readline');
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<boolean>((resolve) => {
    lines.once('close', () => resolve(false));
    lines.question(`${oneLine(question)}\nGo on? [y/N] `, (answer) =>
      resolve(/^y(es)?$/i.test(answer.trim())),
    );
  }).finally(() => lines.close());
}
