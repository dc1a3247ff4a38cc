import { type Command, Option } from 'commander';
import { lazy } from './lazy.ts';
import { withSendFlags } from './send-flags.ts';
import { duration, pastTime } from './values.ts';

const EXIT_CODES = `
Exit codes:
  0 answered   3 working or blocked   7 failed, interrupted or unknown
  Undelivered: 3 pending   4 in the inbox   5 unconfirmed   6 cancelled`;

const ASK_HELP = `
Examples:
  readback ask reviewer 'is this branch safe to merge?' --timeout 10m
  git diff | readback ask 'review-*' --json
${EXIT_CODES}
  124 timed out. Do not send it again: \`readback reply ID\` gets the answer later.`;

const REPORT_HELP = `
Whatever its age, a message is listed while it is undelivered or under way, or has
an alarm that nobody has acknowledged.`;

export function addAnswerCommands(program: Command): void {
  withSendFlags(program.command('ask').description('send a message, and print its answer'))
    .option('--timeout <duration>', 'stop waiting for the answer after this long', duration)
    .addOption(new Option('--wait <duration>').argParser(duration).conflicts('timeout').hideHelp())
    .addHelpText('after', ASK_HELP)
    .action(lazy(async () => (await import('./commands/answers.ts')).askCommand));
  program
    .command('reply')
    .description("print a message's answer")
    .argument('<id>')
    .option('--wait <duration>', 'stay until its turn has ended, for this long at most', duration)
    .addHelpText('after', EXIT_CODES)
    .action(lazy(async () => (await import('./commands/answers.ts')).replyCommand));
  program
    .command('report')
    .description('what needs you, and then what became of each message')
    .option('--since <time>', 'since the last 22:00, or for the last 2h (default: 18h)', pastTime)
    .addHelpText('after', REPORT_HELP)
    .action(lazy(async () => (await import('./commands/report.ts')).reportCommand));
}
