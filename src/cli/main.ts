import { CommanderError } from 'commander';
import { Failure, messageOf, Refusal } from '../system/errors.ts';
import { printFailure } from './output.ts';
import { createProgram } from './program.ts';
import { readSendLine } from './send-line.ts';

// `readback log | head` is no error, and a send must not die half done because its reader left.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
const program = createProgram();
const { args, hasTarget } = readSendLine(program, process.argv.slice(2));

program.parseAsync(args, { from: 'user' }).catch((error) => {
  const wasHelp = error instanceof CommanderError && error.exitCode === 0;
  if (wasHelp && !hasTarget) return;
  const failure = wasHelp
    ? new Refusal('usage', 'Nothing was sent. To send a text that looks like a flag, put `--` before it.')
    : asFailure(error);
  printFailure(failure, args.includes('--json'));
  process.exitCode = failure.exitCode;
});

function asFailure(error: unknown): Failure {
  // By name, since the deck is bundled apart, with a class of its own.
  if (error instanceof Error && error.name === 'Failure') return error as Failure;
  if (error instanceof CommanderError) {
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
