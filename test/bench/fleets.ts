import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openFleet } from '../rig/fleet.ts';

const CONFIG = `
alarm_after = "20m"
notify = ["tmux"]

[agents.grok]
if_busy = "inbox"

[groups]
front = ["web-*", "docs"]
`;

const chores: (() => unknown)[] = [];

/** Leaves a chore for the end of the running measure. The latest is done first. */
export function onCleanUp(chore: () => unknown) {
  chores.unshift(chore);
}

export async function cleanUp() {
  for (const chore of chores.splice(0)) await chore();
}

/** A fleet with a config file, which lasts until the running measure ends. */
export async function benchFleet() {
  const fleet = await openFleet();
  onCleanUp(fleet.stop);
  const folder = join(fleet.env.HOME, '.config/readback');
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'config.toml'), CONFIG);
  return fleet;
}
