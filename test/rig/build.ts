import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { bundle } from '../../scripts/bundle.ts';
import { bundleStandIn } from '../../scripts/bundle-stand-in.ts';
import { ROOT } from '../../scripts/esbuild.ts';

/** Each run tests a bundle of its own, so it neither needs nor disturbs `dist/`. */
export default async function setup() {
  const dist = join(ROOT, 'node_modules/.cache', `readback-test-${process.pid}`);
  const standIn = `${dist}-stand-in`;
  await bundle(dist);
  process.env.READBACK_TEST_DIST = dist;
  process.env.READBACK_TEST_STAND_IN = await bundleTestStandIn(standIn);
  return async () => {
    for (const folder of [dist, standIn]) await rm(folder, { recursive: true, force: true });
  };
}

/** Resolves to the bundle's path. Outside vitest, as in the soak, each fleet makes its own. */
export async function bundleTestStandIn(folder: string) {
  await bundleStandIn(folder, 'test/stand-in/main.ts');
  return join(folder, 'stand-in.cjs');
}
