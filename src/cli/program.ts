import { Argument, Command, Option } from 'commander';
import packageJson from '../../package.json' with { type: 'json' };
import { STATUSES } from '../delivery/progress.ts';
import { FEATURES } from '../machines/features.ts';
import { Refusal } from '../system/errors.ts';
import { addAgentCommands } from './agent-commands.ts';
import { addAnswerCommands } from './answer-commands.ts';
import { apiOptions } from './context.ts';
import { lazy } from './lazy.ts';
import { addProfileCommands } from './profile-commands.ts';
import { withSendFlags } from './send-flags.ts';
import { count, duration, ids, pastTime, word } from './values.ts';

const EXAMPLES = `
Examples:
  readback                             open the deck
  readback demo                        try it on stand-in agents
  readback send mgr-web 'run the tests'
  readback send 'mgr-*' -f brief.md --wait 10m
  readback ask reviewer 'is it safe to merge?'
  readback report                      what became of the night's work
  readback inbox                       what has not arrived`;

const SEND_EXAMPLES = `
Examples:
  readback send mgr-web 'run the tests'
  readback send 'mgr-*' -f brief.md --deadline 06:00
  readback send e2e -f next.md --after k3f9x2 --due 06:00
  git diff | readback send build1:reviewer`;

const COMPLETION_HELP = `
Add one line to your shell's start-up file:
  eval "$(readback completion bash)"     ~/.bashrc
  eval "$(readback completion zsh)"      ~/.zshrc, after compinit
  readback completion fish | source      ~/.config/fish/config.fish`;

const EXIT_CODES = `
Exit codes of send, receipt and retry:
  0 delivered   3 pending   4 in the inbox   5 unconfirmed   6 cancelled
  2 refused, 1 failed: nothing was recorded. After 3, 4 or 5, do not send again.`;

export function createProgram(): Command {
  const program = new Command('readback')
    .description('Send to coding agents in tmux, and report success only for a delivery that was watched.')
    .version(packageJson.version, '--version')
    .option('-L <name>', "the tmux server's socket name", word)
    .option('-S <path>', "the tmux server's socket path", word)
    .option('--json', 'print one JSON object a line')
    .option('--local', 'leave out the hosts of the config')
    .addOption(new Option('--tethered').hideHelp())
    .addOption(new Option('--features').hideHelp())
    .addHelpText('after', `${EXAMPLES}\n${EXIT_CODES}`)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .helpCommand(true)
    .exitOverride();

  withSendFlags(program.command('send').description('send a message, and watch it arrive'))
    .option('--wait <duration>', 'stay until it is delivered, for this long at most', duration)
    .addOption(new Option('--forwarded <digest>').hideHelp())
    .addHelpText('after', `${SEND_EXAMPLES}\n${EXIT_CODES}`)
    .action(lazy(async () => (await import('./commands/send.ts')).sendCommand));
  addAnswerCommands(program);
  addFleetCommands(program);
  addMailCommands(program);
  addAgentCommands(program);
  addCourierCommands(program);
  addProfileCommands(program);
  program
    .command('mcp')
    .description('serve these commands to an agent, over MCP on stdio')
    .action(async () => (await import('../mcp/serve.ts')).serveMcp(apiOptions(program.opts())));
  program
    .command('demo')
    .description('open the deck on a private fleet of stand-in agents')
    .action(async () => {
      process.exitCode = await (await import('../demo/demo.ts')).runDemo();
    });
  addCompletionCommand(program);
  program
    .command('act', { hidden: true })
    .requiredOption('--agent <key>')
    .option('--attach <keys>')
    .action(lazy(async () => (await import('./commands/act.ts')).actCommand));

  const openDeck = lazy(async () => (await import('./commands/deck.ts')).deckCommand);
  return program.allowExcessArguments().action(async () => {
    if (program.opts().features) return console.log(JSON.stringify({ features: FEATURES }));
    if (program.args.length === 0) return openDeck.call(program);
    const names = program
      .createHelp()
      .visibleCommands(program)
      .map((command) => command.name())
      .join(', ');
    throw new Refusal('usage', `There is no command "${program.args[0]}". The commands are: ${names}.`);
  });
}

function addCompletionCommand(program: Command): void {
  program
    .command('completion')
    .description('print the script that completes commands, flags, agents and ids')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']))
    .addOption(new Option('--line <line>').hideHelp())
    .addOption(new Option('--word <word>').hideHelp())
    .addHelpText('after', COMPLETION_HELP)
    .action(async (shell, options) =>
      (await import('./commands/completion.ts')).completionCommand(program, shell, options),
    );
}

function addFleetCommands(program: Command): void {
  program
    .command('ls')
    .description('list agents and their states')
    .option('--all', 'include panes that hold no agent')
    .option('--watch', 'go on, with a line for each change')
    .addOption(new Option('--summary', "one short line, for tmux's status bar").conflicts(['all', 'watch']))
    .addOption(new Option('--feed <what>').choices(['agents', 'frames']).hideHelp())
    .action(lazy(async () => (await import('./commands/ls.ts')).lsCommand));
  program
    .command('explain')
    .description('show which rule gave an agent its state, and the rows that each matched')
    .argument('[target]', 'an agent, or any pane')
    .option('--save <file>', 'also save the frame, for a bug report')
    .option('--frame <file>', 'explain a saved frame')
    .option('--as <kind>', 'read it as this kind of agent')
    .action(lazy(async () => (await import('./commands/explain.ts')).explainCommand));
  program
    .command('name')
    .description('name an agent')
    .argument('<pane>', 'its pane id, or any other target')
    .argument('<name>')
    .action(lazy(async () => (await import('./commands/names.ts')).nameCommand));
  program
    .command('forget')
    .description('drop an exited agent from the list')
    .argument('<name>')
    .action(lazy(async () => (await import('./commands/names.ts')).forgetCommand));
}

function addMailCommands(program: Command): void {
  const byId = (name: string, description: string): Command =>
    program.command(name).description(description).argument('<id>');
  program
    .command('inbox')
    .description('list the undelivered messages, oldest first')
    .argument('[name]', "only those to this agent, list or glob (default: all, or an agent's own)")
    .action(lazy(async () => (await import('./commands/lists.ts')).inboxCommand));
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
    .action(lazy(async () => (await import('./commands/lists.ts')).logCommand));
  byId('read', "print a message's text").action(
    lazy(async () => (await import('./commands/message.ts')).readCommand),
  );
  byId('receipt', 'look again, and print the timeline and the evidence')
    .option('--wait <duration>', 'stay until it is delivered, for this long at most', duration)
    .action(lazy(async () => (await import('./commands/message.ts')).receiptCommand));
  byId('retry', 'try an undelivered message again').action(
    lazy(async () => (await import('./commands/message.ts')).retryCommand),
  );
  program
    .command('cancel')
    .description('withdraw undelivered messages')
    .argument('<id...>', 'one id, or several', ids)
    .action(lazy(async () => (await import('./commands/message.ts')).cancelCommand));
}

function addCourierCommands(program: Command): void {
  program
    .command('courier')
    .description('type waiting mail and raise alarms, with no deck')
    .option('--status', 'only say which process is the courier; exit 1 if none is')
    .addOption(new Option('--detached').hideHelp())
    .action(lazy(async () => (await import('./commands/courier.ts')).courierCommand));
  program
    .command('alarms')
    .description('list the alarms that nobody has acknowledged')
    .action(lazy(async () => (await import('./commands/courier.ts')).alarmsCommand));
  program
    .command('ack')
    .description('acknowledge alarms')
    .argument('[id]', 'only those of this message')
    .action(lazy(async () => (await import('./commands/courier.ts')).ackCommand));
}
