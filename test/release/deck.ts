import { join } from 'node:path';
import type { Fleet } from '../rig/fleet.ts';

/** Opens the fleet's build of the deck. It waits on no wording, which differs from one build to the next. */
export function startDeck(fleet: Fleet, name: string) {
  return fleet.open(name, [process.execPath, join(fleet.dist, 'readback.js')], { width: 120, height: 36 });
}
