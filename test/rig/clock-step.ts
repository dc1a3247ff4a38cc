import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../src/system/files/text-file.ts';
import type { Fleet } from './fleet.ts';

/** Processes that are given `env` have a time of day that the test can step. */
export function steppingClock(fleet: Fleet) {
  const [offset, preload] = ['offset', 'clock.cjs'].map((name) => join(fleet.dir, name));
  const stepTo = (ms: number) => writeAtomically(offset, String(ms));
  stepTo(0);
  // tmux's clock stays behind, so a look seems later than output of the same second, and the pane seems settled.
  // A NUL now and then has it looked at again.
  writeFileSync(
    preload,
    `const { now } = Date;
     Date.now = () => now() + Number(require('fs').readFileSync(${JSON.stringify(offset)}, 'utf8'));
     if (require('tty').isatty(1)) setInterval(() => process.stdout.write('\\0'), 1000).unref();`,
  );
  return { env: { NODE_OPTIONS: `--require ${preload}` }, stepTo };
}
