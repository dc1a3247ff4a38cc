import { expect } from 'vitest';
import { type Fleet, startFleet, withBuild } from '../rig/fleet.ts';
import { RELEASES, type Release } from './releases.ts';
import { shapeOf } from './shape.ts';

/** Notes what a step gave. This build must give all that a release gave, and may give more. */
export type Note = (step: string, result: object) => void;

/**
 * Runs the same steps on this build, and on `since` and each later release. Each has a fleet of its own. Then it
 * compares their notes.
 */
export async function compareBuilds(since: Release, steps: (fleet: Fleet, note: Note) => Promise<void>) {
  async function notesOf(release?: Release) {
    const fleet = await startFleet();
    const notes: [string, object][] = [];
    await steps(release ? withBuild(fleet, release.dist) : fleet, (step, result) =>
      notes.push([step, result]),
    );
    return notes;
  }
  const releases = RELEASES.slice(RELEASES.indexOf(since));
  const [current, ...released] = await Promise.all([notesOf(), ...releases.map(notesOf)]);

  for (const [index, { version }] of releases.entries()) {
    expect(released[index]).not.toEqual([]);
    for (const [place, [step, result]] of released[index].entries())
      expect.soft(current[place]?.[1], `${step}, as in ${version}`).toMatchObject(result);
  }
}

/** Returns a function that runs a command with `--json`, checks its exit code, and notes the shape of each line. */
export function runner(fleet: Fleet, note: Note) {
  return async (exitCode: number, args: string[], input?: string | Uint8Array) => {
    const ran = await fleet.readback(['--json', ...args], { input });
    const step = `readback ${args.join(' ')}`;
    expect(ran.exitCode, `${step}, in ${fleet.dist}: ${ran.stdout}${ran.stderr}`).toBe(exitCode);
    note(step, ran.json.map(shapeOf));
    return ran.json;
  };
}
