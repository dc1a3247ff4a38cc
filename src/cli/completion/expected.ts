import type { Argument, Command, Option } from 'commander';
import { STATES } from '../../agents/reading.ts';

export interface Suggestion {
  value: string;
  about: string;
}

/** What can stand at the cursor. `kept` is the start of the word that stays, such as `--to=api,`. */
export interface Expected {
  kept: string;
  from: Suggestion[] | 'targets' | 'ids' | 'open-ids' | 'files' | 'kinds' | 'plans' | 'trackable' | 'tracked';
}

const NOTHING: Expected = { kept: '', from: [] };
/** These take only a message that is undelivered. */
const OF_OPEN_MAIL = ['retry', 'cancel', 'edit'];

/** Read from the program itself, so that a new command or flag completes with no change here. */
export function expectedAt(program: Command, words: string[]): Expected {
  const help = program.createHelp();
  const current = words.at(-1) ?? '';
  const operands: string[] = [];
  const commandNow = (): Command | undefined => program.commands.find((each) => each.name() === operands[0]);
  const flagCalled = (name: string): Option | undefined =>
    [...(commandNow()?.options ?? []), ...program.options].find(
      ({ short, long, required }) => required && (short === name || long === name),
    );
  let awaitsValue: Option | undefined;
  let takesFlags = true;
  for (const word of words.slice(1, -1)) {
    if (awaitsValue) awaitsValue = undefined;
    else if (!takesFlags || !word.startsWith('-')) operands.push(word);
    else if (word === '--') takesFlags = false;
    else awaitsValue = flagCalled(word);
  }

  const command = commandNow();
  if (awaitsValue) return flagValue(awaitsValue, '', current);
  if (takesFlags && current.startsWith('-')) {
    const [name = ''] = current.split('=', 1);
    const flag = current.includes('=') ? flagCalled(name) : undefined;
    if (flag) return flagValue(flag, `${name}=`, current);
    const flags = command
      ? [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)]
      : help.visibleOptions(program);
    const named = flags.flatMap(({ short, long, description: about }) =>
      [long, short].flatMap((value) => (value ? { value, about } : [])),
    );
    return { kept: '', from: named };
  }
  if (operands.length === 0 || (operands.length === 1 && operands[0] === 'help')) {
    const commands = help.visibleCommands(program);
    return { kept: '', from: commands.map((each) => ({ value: each.name(), about: each.description() })) };
  }
  return command ? argumentOf(command, operands.length - 1, current) : NOTHING;
}

function flagValue(flag: Option, kept: string, word: string): Expected {
  return byPlaceholder(/<(\w+)/.exec(flag.flags)?.[1], flag, kept, word);
}

function argumentOf(command: Command, index: number, word: string): Expected {
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[index] ?? (last?.variadic ? last : undefined);
  if (!argument) return NOTHING;
  if (index === 0 && command.name() === 'track') return { kept: '', from: 'trackable' };
  if (index === 0 && command.name() === 'untrack') return { kept: '', from: 'tracked' };
  // The second argument of `name` is a new name, and the first of `forget` an agent's.
  const placeholder = argument.name() === 'name' && index === 0 ? 'target' : argument.name();
  const expected = byPlaceholder(placeholder, argument, '', word);
  const isOpenOnly = expected.from === 'ids' && OF_OPEN_MAIL.includes(command.name());
  return isOpenOnly ? { ...expected, from: 'open-ids' } : expected;
}

function byPlaceholder(
  placeholder: string | undefined,
  { argChoices }: Argument | Option,
  kept: string,
  word: string,
): Expected {
  const plain = (values: readonly string[]): Suggestion[] => values.map((value) => ({ value, about: '' }));
  const inList = word.slice(0, word.lastIndexOf(',') + 1) || kept;
  if (argChoices) return { kept, from: plain(argChoices) };
  if (placeholder === 'kind') return { kept, from: 'kinds' };
  if (placeholder === 'plan') return { kept, from: 'plans' };
  if (placeholder === 'states') return { kept: inList, from: plain(STATES) };
  if (placeholder === 'target' || placeholder === 'pane') return { kept: inList, from: 'targets' };
  if (placeholder === 'id' || placeholder === 'ids') return { kept: inList, from: 'ids' };
  return ['file', 'path', 'folder'].includes(placeholder ?? '') ? { kept, from: 'files' } : NOTHING;
}
