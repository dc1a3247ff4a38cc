import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../src/system/files/text-file.ts';
import type { Fleet } from './fleet.ts';

/** Processes that are given `env` have a time of day that the test can step. */
export function steppingClock(fleet: Fleet) {
  const [offset, preload] = ['offset', 'clock.cjs'].map((name) => join(fleet.dir, name));
  const stepTo = (ms: number) => writeAtomically(offset, String(ms));
  stepTo(0);
  writeFileSync(
    preload,
    `const { now } = Date; Date.now = () => now() + Number(require('fs').readFileSync(${JSON.stringify(offset)}, 'utf8'));`,
  );
  return { env: { NODE_OPTIONS: `--require ${preload}` }, stepTo };
}
