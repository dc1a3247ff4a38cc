import { type Command, Option } from 'commander';
import { deadline, ids, word } from './values.ts';

/** The arguments and flags that `send` and `ask` share. */
export function withSendFlags(command: Command): Command {
  return command
    .argument(
      '<target>',
      "a name, pane id, session or window; a comma list; a glob such as 'mgr-*'; @GROUP; HOST:NAME",
    )
    .argument('[text]', 'the message; without it, -f or stdin')
    .option('-f, --file <file>', 'read the message from a file')
    .addOption(
      new Option('--if-busy <what>', "for a busy agent (default: the agent's safe choice)").choices([
        'queue',
        'inbox',
      ]),
    )
    .option('--deadline <time>', 'raise an alarm if it is undelivered at 06:00, or in 2h', deadline)
    .option('--at <time>', 'keep it in the inbox until 06:00, or for 2h', deadline)
    .option('--after <ids>', 'keep it in the inbox until these messages are answered', ids)
    .option('--due <time>', 'raise an alarm unless it is answered by 06:00, or in 2h', deadline)
    .option('--no-type', 'leave it in the inbox; the courier types only a pointer to it')
    .option('--slash', "send a leading / as the agent's own command")
    .option('--idempotency-key <key>', 'make this send safe to run again', word)
    .option('--from <name>', 'the sender (default: the calling agent, else your user name)', word);
}
