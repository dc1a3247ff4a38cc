import { join } from 'node:path';
import { CACHE } from '../rig/cache.ts';

export type Release = ReturnType<typeof release>;

function release(version: string, commit: string) {
  // 0.2 saves bytecode that crashes any other Node 20, so each Node gets a build of its own.
  return { version, commit, dist: join(CACHE, 'readback-releases', `${commit}-${process.version}`, 'dist') };
}

export const V0_1 = release('0.1', '22a55a4da0a0cf5fe58157bd176db3512ba1c132');
export const V0_2 = release('0.2', '86ef9b8e75b6e79e82462eae2c6a0507b2966b95');

/** Oldest first. */
export const RELEASES = [V0_1, V0_2];
