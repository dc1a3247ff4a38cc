import { type Fleet, openFleet } from '../rig/fleet.ts';

const open: Fleet[] = [];

/** A fleet that lasts until the running measure ends. */
export async function benchFleet() {
  const fleet = await openFleet();
  open.push(fleet);
  return fleet;
}

export async function stopFleets() {
  await Promise.all(open.splice(0).map((fleet) => fleet.stop()));
}
