import type { Command } from 'commander';

const SENDING = ['send', 'ask'];

export interface SendLine {
  /** The arguments, with a text that starts like a flag moved behind a `--`. */
  args: string[];
  /** It is a send with a target, so only a delivery may exit 0. */
  hasTarget: boolean;
}

/** Tells a message's text from flags before commander does. "- first item" starts with a dash, but no flag holds a space. */
export function readSendLine(program: Command, args: string[]): SendLine {
  const senders = program.commands.filter((command) => SENDING.includes(command.name()));
  return senders.flatMap((sender) => readAs(sender, program, args) ?? [])[0] ?? { args, hasTarget: false };
}

/** Undefined where the line is for another command. `--timeout=5 is too low` is a flag of ask, and text to send. */
function readAs(sender: Command, program: Command, args: string[]): SendLine | undefined {
  const takeValues = [...program.options, ...sender.options]
    .filter(({ required }) => required)
    .flatMap(({ short, long }) => [short, long]);
  const operands: string[] = [];
  let proseAt = -1;
  for (let at = 0; at < args.length && args[at] !== '--'; at++) {
    const arg = args[at] ?? '';
    if (takeValues.includes(arg)) at += 1;
    else if (!arg.startsWith('-')) operands.push(arg);
    else if (/\s/.test(arg) && !takeValues.includes(arg.split('=', 1)[0])) proseAt = at;
  }
  if (operands[0] !== sender.name()) return undefined;
  const mustMove = proseAt >= 0 && !args.includes('--');
  return {
    args: mustMove ? [...args.toSpliced(proseAt, 1), '--', args[proseAt] ?? ''] : args,
    hasTarget: operands.length > 1,
  };
}
