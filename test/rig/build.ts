import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { bundle, ROOT } from '../../scripts/bundle.ts';

/** Each run tests a bundle of its own, so it neither needs nor disturbs `dist/`. */
export default async function setup() {
  const dist = join(ROOT, 'node_modules/.cache', `readback-test-${process.pid}`);
  await bundle(dist);
  process.env.READBACK_TEST_DIST = dist;
  return () => rm(dist, { recursive: true, force: true });
}
