import { CommanderError } from 'commander';
import { Failure, isFailure, messageOf, Refusal } from '../system/errors.ts';
import { printFailure } from './output.ts';
import { createProgram } from './program.ts';
import { readSendLine } from './send-line.ts';

/** Only version 0.2 passes these, to a host. It would take "unknown option" to mean that the host is too old. */
const OLD_LAPTOP_FLAG = /^--(forwarded=|features$|tethered$|agent=)/;
const UPGRADE_LAPTOP =
  'The readback on this host is newer than the one that calls it. Upgrade it on the calling machine.';

// `readback log | head` is no error, and a send must not die half done because its reader left.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
const program = createProgram();
const { args, hasTarget } = readSendLine(program, process.argv.slice(2));

program.parseAsync(args, { from: 'user' }).catch((error) => {
  const wasHelp = error instanceof CommanderError && error.exitCode === 0;
  if (wasHelp && !hasTarget) return;
  const isFromLaptop = error instanceof CommanderError && args[0] === '--local' && args[1] === '--json';
  const oldFlag = isFromLaptop ? args.find((arg) => OLD_LAPTOP_FLAG.test(arg)) : undefined;
  const failure = oldFlag ? new Refusal('host-too-new', UPGRADE_LAPTOP) : asFailure(error);
  // Version 0.2 gives up on a forwarded message that gets an error in JSON. With none, the message waits.
  printFailure(failure, args.includes('--json') && !oldFlag?.startsWith('--forwarded'));
  process.exitCode = failure.exitCode;
});

function asFailure(error: unknown): Failure {
  if (isFailure(error)) return error;
  if (error instanceof CommanderError) {
    if (error.exitCode === 0)
      return new Refusal(
        'usage',
        'Nothing was sent. To send a text that looks like a flag, put `--` before it.',
      );
    const cause = error.message
      .replace(/^error: /, '')
      .replace('(outputHelp)', 'There is no such command')
      .replace(/\.?\s*$/, '')
      .replace(/\n/g, ' ');
    return new Refusal('usage', `${cause}. See \`readback --help\`.`);
  }
  if (process.env.READBACK_DEBUG) console.error(error);
  return new Failure('error', `${messageOf(error)}. Run it again with READBACK_DEBUG=1 to see where.`);
}
