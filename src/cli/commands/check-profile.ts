import { checkProfile, type FrameCheck } from '../../api/check-profile.ts';
import { oneLine } from '../../system/ansi/plain.ts';
import type { GlobalOptions } from '../context.ts';
import { paint, print, printJson, printNote } from '../output.ts';

const HOW_TO_LABEL =
  'Save a frame with `readback explain PANE --save FILE.json`, and set its "expect" to what the pane truly showed, such as {"state": "idle", "draft": "", "queued": false}.';

export async function checkProfileCommand(
  kind: string,
  folder: string,
  { json }: GlobalOptions,
): Promise<void> {
  const checks = await checkProfile(kind, folder);
  const [passed, failed, unlabelled] = (['passed', 'failed', 'unlabelled'] as const).map(
    (wanted) => checks.filter(({ result }) => result === wanted).length,
  );
  if (json) printJson(checks);
  else
    print(
      ...checks.flatMap(linesOf),
      `${passed} passed, ${failed} failed${unlabelled ? `, ${unlabelled} not labelled` : ''}`,
    );
  if (failed) printNote(`To see what matched: \`readback explain --frame FILE --as ${kind}\`.`);
  if (!passed && !failed) printNote(`No frame in ${oneLine(folder)} is labelled. ${HOW_TO_LABEL}`);
  else if (unlabelled) printNote(HOW_TO_LABEL);
  if (failed || !passed) process.exitCode = 1;
}

function linesOf({ file, result, misses }: FrameCheck): string[] {
  if (result === 'unlabelled') return [paint('dim', `${oneLine(file)}: not labelled`)];
  return misses.map((miss) => `${oneLine(file)}: ${oneLine(miss)}`);
}
