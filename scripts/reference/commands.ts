import type { Command } from 'commander';
import { createProgram } from '../../src/cli/program.ts';
import { code, fill, paragraphs, tableOf, templateOf } from './markdown.ts';

/** The template ends with notes, each under the heading of its command. */
const NOTES = /^## (?=`)/m;

export function commandReference(): string {
  const program = createProgram();
  const commands = commandsUnder(program);
  const [template = '', ...written] = templateOf('commands').split(NOTES);
  const notes = new Map(written.map((note) => [note.split('`')[1], note.replace(/.*/, '').trim()]));
  for (const name of notes.keys())
    if (!commands.some((command) => nameOf(command) === name))
      throw new Error(`There is no command ${name}.`);

  const linkTo = (command: Command): string =>
    `[${code(nameOf(command))}](#${nameOf(command).replaceAll(' ', '-')})`;
  const page = fill(template, {
    index: () =>
      tableOf(
        ['command', 'does'],
        commands.map((command) => [linkTo(command), command.description()]),
      ),
    flags: () => inputsOf(program),
    commands: () => paragraphs(...commands.map((command) => sectionOf(command, notes.get(nameOf(command))))),
  });
  return `${page.trimEnd()}\n`;
}

function commandsUnder(parent: Command): Command[] {
  return parent
    .createHelp()
    .visibleCommands(parent)
    .filter((command) => command.name() !== 'help')
    .flatMap((command) => (command.commands.length > 0 ? commandsUnder(command) : command));
}

function nameOf(command: Command): string {
  return command.parent?.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name();
}

function sectionOf(command: Command, notes: string | undefined): string {
  const description = command.description().replace(/^./, (letter) => letter.toUpperCase());
  const closing = closingHelpOf(command);
  return paragraphs(
    `## ${code(nameOf(command))}`,
    `${description}.`,
    code(command.createHelp().commandUsage(command)),
    inputsOf(command),
    closing && `\`\`\`text\n${closing}\n\`\`\``,
    notes,
  );
}

function inputsOf(command: Command): string {
  const help = command.createHelp();
  const rows = [
    ...command.registeredArguments.map((each) => [code(each.name()), help.argumentDescription(each)]),
    ...help
      .visibleOptions(command)
      .filter(({ long }) => long !== '--help')
      .map((each) => [code(each.flags), help.optionDescription(each)]),
  ].filter(([, meaning]) => meaning);
  return rows.length > 0 ? tableOf(['takes', 'meaning'], rows) : '';
}

/** What `addHelpText` puts after the flags: examples and exit codes. */
function closingHelpOf(command: Command): string {
  const printed: string[] = [];
  command.configureOutput({ writeOut: (text) => printed.push(text) }).outputHelp();
  return printed.join('').slice(command.helpInformation().length).trim();
}
