import { type Command, InvalidArgumentError } from 'commander';
import { STATES, type State } from '../agents/reading.ts';
import { lazy } from './lazy.ts';
import { duration } from './values.ts';

const WAIT_HELP = `
An agent counts as idle only once it is done with all that was sent to it.

Exit codes:
  0 reached   124 timed out   1 an agent exited (with --any, all of them)`;

const CHOOSE_HELP = `
Exit codes:
  0 seen to close   5 pressed, but not seen to close
  2 no dialog, or another one: nothing was written`;

export function addAgentCommands(program: Command): void {
  program
    .command('wait')
    .description('block until agents are idle, or in another state')
    .argument('<target>', 'an agent; with a list or a glob, all of them')
    .option('--for <states>', 'a state, or several with commas (default: idle)', states)
    .option('--any', 'end as soon as one of them is there, and print only those that are')
    .option('--timeout <duration>', 'give up after this long', duration)
    .addHelpText('after', WAIT_HELP)
    .action(lazy(async () => (await import('./commands/wait.ts')).waitCommand));
  program
    .command('peek')
    .description("print an agent's screen, or its last answer")
    .argument('<target>', 'an agent, a list or a glob')
    .option('--reply', 'print only its last answer')
    .action(lazy(async () => (await import('./commands/peek.ts')).peekCommand));
  program
    .command('choose')
    .description("answer an agent's dialog, and watch it close")
    .argument('<target>', 'one agent')
    .argument('<number>', 'the option, counted from 1', optionNumber)
    .option('--dialog <id>', 'only if it is still this dialog (see ls --json)')
    .addHelpText('after', CHOOSE_HELP)
    .action(lazy(async () => (await import('./commands/choose.ts')).chooseCommand));
  program
    .command('track')
    .description('say which agent runs behind ssh, docker exec or a nested tmux')
    .argument('[pane]', 'its pane id, session or window (default: list the panes that can be tracked)')
    .option('--as <kind>', 'the kind of agent, such as claude')
    .action(lazy(async () => (await import('./commands/track.ts')).trackCommand));
  program
    .command('untrack')
    .description('stop tracking a pane')
    .argument('<pane>', "its pane id, or its agent's name")
    .action(lazy(async () => (await import('./commands/track.ts')).untrackCommand));
  program
    .command('doctor')
    .description('check tmux, the state folder, the courier and each agent')
    .action(lazy(async () => (await import('./commands/doctor.ts')).doctorCommand));
}

function optionNumber(value: string): number {
  if (!/^[1-9]\d{0,2}$/.test(value))
    throw new InvalidArgumentError('Give the number of an option, such as 1');
  return Number(value);
}

function states(value: string): State[] {
  return value.split(',').map((word) => {
    const state = STATES.find((each) => each === word.trim());
    if (!state) throw new InvalidArgumentError(`The states are ${STATES.join(', ')}`);
    return state;
  });
}
