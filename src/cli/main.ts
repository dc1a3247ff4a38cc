import { CommanderError } from 'commander';
import { Failure, messageOf, Refusal } from '../errors.ts';
import { printFailure } from './output.ts';
import { createProgram } from './program.ts';
import { withProseAsText } from './values.ts';

// `readback log | head` is no error, and a send must not die half done because its reader left.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

createProgram()
  .parseAsync(withProseAsText(process.argv.slice(2)), { from: 'user' })
  .catch((error) => {
    const wasHelp = error instanceof CommanderError && error.exitCode === 0;
    if (wasHelp) return;
    const failure = asFailure(error);
    printFailure(failure, process.argv.includes('--json'));
    process.exitCode = failure.exitCode;
  });

function asFailure(error: unknown): Failure {
  // By name, since the deck is bundled apart, with a class of its own.
  if (error instanceof Error && error.name === 'Failure') return error as Failure;
  if (error instanceof CommanderError) {
    const cause = error.message
      .replace(/^error: /, '')
      .replace(/\.?\s*$/, '')
      .replace(/\n/g, ' ');
    return new Refusal('usage', `${cause}. See \`readback --help\`.`);
  }
  if (process.env.READBACK_DEBUG) console.error(error);
  return new Failure('error', `${messageOf(error)}. Run it again with READBACK_DEBUG=1 to see where.`);
}
