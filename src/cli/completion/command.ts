import { Argument, type Command, Option } from 'commander';
import { withApi } from '../../api/api.ts';
import { ignoreFailure } from '../../system/errors.ts';
import { oneLine } from '../../system/text.ts';
import { apiOptions, type GlobalOptions } from '../command.ts';
import { print } from '../output.ts';
import { type Expected, expectedAt, type Suggestion } from './expected.ts';
import { splitLine } from './line.ts';
import { SCRIPTS, type Shell, wordsFor } from './shells.ts';

const COMPLETION_HELP = `
Add one line to your shell's start-up file:
  eval "$(readback completion bash)"     ~/.bashrc
  eval "$(readback completion zsh)"      ~/.zshrc, after compinit
  readback completion fish | source      ~/.config/fish/config.fish`;

/** The script passes these at each Tab. */
interface Options {
  /** The command line, up to the cursor. */
  line?: string;
  word?: string;
}

export function addCompletionCommand(program: Command): void {
  program
    .command('completion')
    .description('print the script that completes commands, flags, agents and ids')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']))
    .addOption(new Option('--line <line>').hideHelp())
    .addOption(new Option('--word <word>').hideHelp())
    .addHelpText('after', COMPLETION_HELP)
    .action((shell, options) => completionCommand(program, shell, options));
}

async function completionCommand(program: Command, shell: Shell, options: Options): Promise<void> {
  if (options.line === undefined) return print(SCRIPTS[shell]);
  const line = splitLine(options.line);
  const { kept, from } = expectedAt(program, line.words);
  if (from === 'files') return print('files');
  const found = Array.isArray(from) ? from : await lookUp(from, line.words);
  const byValue = new Map(found.map(({ value, about }) => [kept + oneLine(value), oneLine(about)]));
  const suggestions = [...byValue].map(([value, about]) => ({ value, about }));
  print('words', wordsFor(shell, suggestions, line, options.word));
}

/** A broken config or a hung tmux is for the command itself to report. */
async function lookUp(from: Expected['from'], words: string[]): Promise<Suggestion[]> {
  const found = await withApi({ ...apiOptions(globalsIn(words)), withoutCourier: true }, async (api) => {
    if (from === 'targets') return api.knownTargets();
    if (from === 'plans') return api.knownPlans();
    if (from === 'kinds') return api.profiles.all.map(({ kind, label }) => ({ value: kind, about: label }));
    if (from !== 'trackable' && from !== 'tracked') return api.knownIds(from === 'open-ids');
    return (await api.trackable())
      .filter(({ trackedAs }) => from === 'trackable' || trackedAs)
      .map(({ target, place, command }) => ({ value: target, about: `${place}: ${command}` }));
  }).catch(ignoreFailure);
  return found ?? [];
}

function globalsIn(words: string[]): GlobalOptions {
  const typed = words.slice(0, -1);
  const after = (flag: string): string => (typed.includes(flag) && typed[typed.indexOf(flag) + 1]) || '';
  const [L, S] = [after('-L'), after('-S')];
  return { ...(L && { L }), ...(S && { S }), local: typed.includes('--local') };
}
