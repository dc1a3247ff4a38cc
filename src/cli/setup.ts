import type { Command } from 'commander';
import type { Check } from '../api/checks.ts';
import { doctor } from '../api/doctor.ts';
import type { FrameCheck } from '../api/profiles.ts';
import { oneLine, plural } from '../system/text.ts';
import { apiOptions, type GlobalOptions, run } from './command.ts';
import { type Colour, paint, printJson, printNote, printResult, table, writeStdout } from './output.ts';

/** None is green, which is kept for a watched delivery. */
const COLOURS: Record<Check['status'], Colour> = { ok: 'plain', warning: 'yellow', broken: 'red' };

const HOW_TO_LABEL =
  'Save a frame with `readback explain PANE --save FILE.json`, and set its "expect" to what the pane truly showed, such as {"state": "idle", "draft": "", "queued": false}.';

export function addSetupCommands(program: Command): void {
  program
    .command('doctor')
    .description('check tmux, the state folder, the courier and each agent')
    .action(run(doctorCommand));
  const profile = program.command('profile').description('teach readback an agent, or mend one');
  profile
    .command('show')
    .description("print a kind's profile, to start your own from")
    .argument('<kind>')
    .action(run(showProfileCommand));
  profile
    .command('check')
    .description('warn of keys that do nothing or are unsafe, and say which labelled frames fail')
    .argument('<kind>')
    .argument('[folder]', 'holds frames from `explain --save`, each with its true state in "expect"')
    .action(run(checkProfileCommand));
}

async function doctorCommand(options: GlobalOptions): Promise<void> {
  const checks = await doctor(apiOptions(options));
  printResult(options, checks, table(checks.map(rowOf)));
  if (checks.some(({ status }) => status === 'broken')) process.exitCode = 1;
}

function rowOf({ check, status, detail }: Check): string[] {
  return [paint(COLOURS[status], status), check, oneLine(detail)];
}

async function showProfileCommand(kind: string, { json }: GlobalOptions): Promise<void> {
  const text = (await import('../api/profiles.ts')).showProfile(kind);
  if (json) printJson({ kind, text });
  else await writeStdout(text);
}

async function checkProfileCommand(
  kind: string,
  folder: string | undefined,
  options: GlobalOptions,
): Promise<void> {
  const { checkKeys, checkProfile } = await import('../api/profiles.ts');
  const warnings = await checkKeys(kind);
  const lines = warnings.map(({ key, detail }) => oneLine(`warning: ${key}: ${detail}.`));
  if (folder === undefined) return printResult(options, warnings, lines, plural(warnings.length, 'warning'));
  for (const line of lines) printNote(line);
  const checks = await checkProfile(kind, folder);
  const [passed, failed, unlabelled] = (['passed', 'failed', 'unlabelled'] as const).map(
    (wanted) => checks.filter(({ result }) => result === wanted).length,
  );
  const tally = `${passed} passed, ${failed} failed${unlabelled ? `, ${unlabelled} not labelled` : ''}`;
  printResult(options, checks, checks.flatMap(linesOf), tally);
  if (failed) printNote(`To see what matched: \`readback explain --frame FILE --as ${kind}\`.`);
  if (!passed && !failed) printNote(`No frame in ${oneLine(folder)} is labelled. ${HOW_TO_LABEL}`);
  else if (unlabelled) printNote(HOW_TO_LABEL);
  if (failed || !passed) process.exitCode = 1;
}

function linesOf({ file, result, misses }: FrameCheck): string[] {
  if (result === 'unlabelled') return [paint('dim', `${oneLine(file)}: not labelled`)];
  return misses.map((miss) => `${oneLine(file)}: ${oneLine(miss)}`);
}
