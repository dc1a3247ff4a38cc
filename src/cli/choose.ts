import { type Command, InvalidArgumentError } from 'commander';
import type { DialogOption, WholeDialog } from '../agents/reading.ts';
import type { Api } from '../api/api.ts';
import { choiceInWords } from '../delivery/actions/choose.ts';
import { oneLine, stripControls } from '../system/text.ts';
import { type GlobalOptions, runWithApi } from './command.ts';
import { paint, printResult } from './output.ts';

const HELP = `
Examples:
  readback choose api                      show the dialog, with the whole of a plan
  readback choose api 2                    pick option 2
  readback choose api 1 3                  tick these checkboxes, untick the rest, and go on
  readback choose api --text "use SQLite"  type a reply

Each question of a form, and its review, takes a run of its own.

Exit codes:
  0 seen to close   5 pressed, but not seen to close
  2 no dialog, or another one: nothing was written`;

type ChooseOptions = GlobalOptions & { dialog?: string; text?: string };

export function addChooseCommand(program: Command): void {
  program
    .command('choose')
    .description("answer an agent's dialog and watch it close, or show it")
    .argument('<target>', 'one agent')
    .argument('[number...]', 'the option, counted from 1, or several checkboxes', addNumber)
    .option('--text <reply>', 'one line, for the option that takes a typed reply')
    .option('--dialog <id>', 'only if it is still this dialog (see ls --json)')
    .addHelpText('after', HELP)
    .action(runWithApi(chooseCommand));
}

async function chooseCommand(
  api: Api,
  target: string,
  numbers: number[] = [],
  options: ChooseOptions,
): Promise<void> {
  const { text, dialog: id } = options;
  if (numbers.length === 0 && text === undefined) {
    const dialog = await api.readDialogOf(target, id);
    printResult(options, dialog, dialogLines(dialog));
    return;
  }
  const choice = await api.chooseFor(target, { numbers, text }, id);
  printResult(options, choice, `${choice.agent}: ${choiceInWords(choice)}`);
}

function dialogLines(dialog: WholeDialog): string[] {
  const { id, question, subject, subjectCut, plan, step, options, optionsCut } = dialog;
  const about = stripControls(plan ?? subject);
  return [
    about && `${about}\n`,
    subjectCut && plan === null && paint('yellow', 'This is only part of it. Read the rest in its pane.\n'),
    paint('bold', `${step ? `${step.number} of ${step.of}: ` : ''}${oneLine(question)}`),
    ...options.map(optionLine),
    optionsCut && '  Its pane has more options.',
    paint('dim', `--dialog ${id}`),
  ].flatMap((line) => line || []);
}

function optionLine({ number, label, effect, ticked, takesText }: DialogOption): string {
  const box = ticked === undefined ? '' : `[${ticked ? 'x' : ' '}] `;
  const note = takesText ? ' (--text)' : effect === 'always' ? ' (not just this once)' : '';
  return `  ${number}. ${box}${oneLine(label)}${note}`;
}

function addNumber(value: string, earlier: number[] = []): number[] {
  if (!/^[1-9]\d{0,2}$/.test(value))
    throw new InvalidArgumentError('Give the number of an option, such as 1, or a reply with --text');
  return [...earlier, Number(value)];
}
