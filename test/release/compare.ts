import { expect } from 'vitest';
import { type Fleet, startFleet, withBuild } from '../rig/fleet.ts';
import { RELEASE_DIST } from './build.ts';

/** Notes what a step gave. This build must give all that the release gave, and may give more. */
export type Note = (step: string, result: object) => void;

/** Runs the same steps on the release and on this build, each in a fleet of its own, and compares their notes. */
export async function compareBuilds(steps: (fleet: Fleet, note: Note) => Promise<void>) {
  async function notesOf(fleet: Fleet) {
    const notes: [string, object][] = [];
    await steps(fleet, (step, result) => notes.push([step, result]));
    return notes;
  }
  const fleets = [withBuild(await startFleet(), RELEASE_DIST), await startFleet()];
  const [released, current] = await Promise.all(fleets.map(notesOf));

  expect(released).not.toEqual([]);
  for (const [index, [step, result]] of released.entries())
    expect.soft(current[index]?.[1], step).toMatchObject(result);
}
