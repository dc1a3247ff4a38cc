import { openFleet } from '../rig/fleet.ts';

const chores: (() => unknown)[] = [];

/** Leaves a chore for the end of the running measure. The latest is done first. */
export function onCleanUp(chore: () => unknown) {
  chores.unshift(chore);
}

export async function cleanUp() {
  for (const chore of chores.splice(0)) await chore();
}

/** A fleet that lasts until the running measure ends. */
export async function benchFleet() {
  const fleet = await openFleet();
  onCleanUp(fleet.stop);
  return fleet;
}
