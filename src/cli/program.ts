import { setFlagsFromString } from 'node:v8';
import { Command } from 'commander';
import packageJson from '../../package.json' with { type: 'json' };
import { type Api, type ApiOptions, serveRpc, withApi } from '../api/api.ts';
import { Refusal } from '../system/errors.ts';
import { usableFolder } from '../system/files/folders.ts';
import { addAgentCommands } from './agents.ts';
import { addAlarmCommands } from './alarms.ts';
import { apiOptions, word } from './command.ts';
import { addCompletionCommand } from './completion/command.ts';
import { addLearnCommand } from './learn.ts';
import { addLsCommand } from './ls.ts';
import { addMailCommands } from './mail.ts';
import { addPaneCommands } from './panes.ts';
import { addRecoveryCommands } from './recovery.ts';
import { addRunCommand } from './run.ts';
import { addSendCommands, SEND_EXIT_CODES } from './send.ts';
import { addSetupCommands } from './setup.ts';
import { addStartCommands } from './starting.ts';

const EXAMPLES = `
Examples:
  readback                             open the deck
  readback demo                        try it on stand-in agents
  readback send mgr-web 'run the tests'
  readback send 'mgr-*' -f brief.md --wait 10m
  readback ask reviewer 'is it safe to merge?'
  readback run night.toml              start its agents, and see its steps through
  readback report                      what became of the night's work
  readback inbox                       what has not arrived`;

export function createProgram(): Command {
  const program = new Command('readback')
    .description('Send to coding agents in tmux, and report success only for a delivery that was watched.')
    .version(packageJson.version, '--version')
    .option('-L <name>', "the tmux server's socket name", word)
    .option('-S <path>', "the tmux server's socket path", word)
    .option('--json', 'print one JSON object a line')
    .option('--local', 'leave out the hosts of the config')
    .addHelpText('after', `${EXAMPLES}\n${SEND_EXIT_CODES}`)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .helpCommand(true)
    .exitOverride();
  const place = (): ApiOptions => apiOptions(program.opts());

  addSendCommands(program);
  addRunCommand(program);
  addMailCommands(program);
  addRecoveryCommands(program);
  addLsCommand(program);
  addAgentCommands(program);
  addStartCommands(program);
  addPaneCommands(program);
  addAlarmCommands(program);
  addLearnCommand(program);
  addSetupCommands(program);
  addCompletionCommand(program);
  program
    .command('mcp')
    .description('serve these commands to an agent, over MCP on stdio')
    .action(async () => (await import('../mcp/serve.ts')).serveMcp(place()));
  program
    .command('demo')
    .description('open the deck on a private fleet of stand-in agents')
    .action(async () => {
      process.exitCode = await (await import('../demo/demo.ts')).runDemo();
    });
  program
    .command('rpc', { hidden: true })
    .argument('[call]')
    .action((call) => serveRpc(place(), call));

  return program.allowExcessArguments().action(async () => {
    if (program.args.length > 0) throw noSuchCommand(program);
    await withApi(place(), openDeck);
  });
}

async function openDeck(api: Api): Promise<void> {
  // Each of Ink's frames leaves garbage. Left alone, V8 lets a deck of 200 agents grow by half as much again.
  setFlagsFromString('--heap-growing-percent=30');
  // Ink asks for the working folder as it loads, which throws if that was deleted.
  process.chdir(usableFolder());
  const { runDeck } = await import('../../components/run.tsx');
  await runDeck(api);
}

function noSuchCommand(program: Command): Refusal {
  const commands = program.createHelp().visibleCommands(program);
  const names = commands.map((command) => command.name()).join(', ');
  return new Refusal('usage', `There is no command "${program.args[0]}". The commands are: ${names}.`);
}
