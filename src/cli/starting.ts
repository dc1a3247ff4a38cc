import type { Command } from 'commander';
import type { Api } from '../api/api.ts';
import type { FolderOptions } from '../api/starting.ts';
import type { Launched } from '../fleet/started/lifecycle.ts';
import { type Failure, isFailure, Refusal } from '../system/errors.ts';
import { oneLine, shellQuote } from '../system/text.ts';
import { type GlobalOptions, runWithApi, word } from './command.ts';
import { printFailure, printNote, printResult } from './output.ts';

const NEEDS_PERSON = 3;
const EXIT_CODES = `
Exit codes:
  0 seen idle   3 it waits for a person, as at a dialog
  1 it ended, or was not ready in 60 s   2 refused, as for a name that is taken`;

export function addStartCommands(program: Command): void {
  program
    .command('start')
    .description('start an agent in a tmux session of its own, and wait until it is ready')
    .usage('[options] <new-name> -- <command...>')
    .argument('<new-name>', 'its name; HOST:NAME starts it on a host')
    .argument('<command...>', 'the agent and its flags')
    .option('--cwd <folder>', 'where it runs (default: here, or the home folder of a host)', word)
    .option('--worktree <branch>', "run it in this branch's git worktree, made if there is none", word)
    .addHelpText('after', EXIT_CODES)
    .exitOverride((error) => {
      if (error.code !== 'commander.unknownOption') throw error;
      const cause = error.message.replace(/^error: /, '').split('\n')[0];
      throw new Refusal('usage', `${cause}. Put \`--\` before the agent's command and its flags.`);
    })
    .action(runWithApi(startCommand));
  program
    .command('restart')
    .description('bring back a started agent, with its conversation')
    .argument('[name]')
    .option('--all', 'each that is gone and that nobody quit, one at a time')
    .addHelpText('after', EXIT_CODES)
    .action(runWithApi(restartCommand));
  program
    .command('stop')
    .description('end a started agent')
    .argument('<name>')
    .option('--force', 'even while it works')
    .action(runWithApi(stopCommand));
}

async function startCommand(
  api: Api,
  name: string,
  words: string[],
  options: GlobalOptions & FolderOptions,
): Promise<void> {
  show(await api.start(name, words, options), options, 'Started');
}

async function restartCommand(
  api: Api,
  name: string | undefined,
  options: GlobalOptions & { all?: boolean },
): Promise<void> {
  if ((name === undefined) === !options.all) throw new Refusal('usage', 'Name one agent, or give --all.');
  const showOne = (result: Launched | Failure): void => show(result, options, 'Restarted');
  if (name !== undefined) return showOne(await api.restart(name));
  if ((await api.restartAll(showOne)).length === 0)
    printNote('No started agent has crashed or lost its tmux.');
}

async function stopCommand(
  api: Api,
  name: string,
  options: GlobalOptions & { force?: boolean },
): Promise<void> {
  const agent = await api.stop(name, options);
  printResult(
    options,
    agent,
    `Stopped ${agent.name}. To bring it back: readback restart ${shellQuote(agent.name)}`,
  );
}

function show(result: Launched | Failure, options: GlobalOptions, verb: 'Started' | 'Restarted'): void {
  if (isFailure(result)) {
    printFailure(result, Boolean(options.json));
    process.exitCode = 1;
    return;
  }
  const { name, kind, pane, cwd, state, ready, resumed, question } = result;
  const session = resumed
    ? ` It resumed session ${resumed}.`
    : verb === 'Restarted'
      ? ' It had no session to resume.'
      : '';
  printResult(
    options,
    result,
    `${verb} ${name}: ${kind} in ${pane}, ${state}, in ${oneLine(cwd)}.${session}`,
  );
  if (ready) return;
  process.exitCode ||= NEEDS_PERSON;
  const why = state === 'draft' ? 'its box holds text' : oneLine(question ?? 'it shows a dialog');
  printNote(
    `readback: ${name} waits for a person: ${why}\nIts mail waits. To see it: readback peek ${shellQuote(name)}`,
  );
}
