import { writeFileSync } from 'node:fs';
import { test } from 'vitest';
import { steppingClock } from '../rig/clock-step.ts';
import { startFleet } from '../rig/fleet.ts';
import { type Act, workTwoNights } from '../rig/night.ts';
import type { Turn } from '../stand-in/protocol.ts';

const MISHAPS: Record<Act['meets'], Turn> = {
  limit: { limit: { resetsInMs: 3_600_000 } },
  outage: { error: '529 Overloaded' },
  hang: { ends: 'hang' },
  login: { ends: 'login' },
};

function turnFor({ meets, does, leaves, says }: Act, journal: string): Turn {
  if (leaves) return { reply: 'The tests are running.', background: { command: leaves, report: says } };
  return MISHAPS[meets] ?? { reply: says, appends: does && { [journal]: `${does}\n` } };
}

test('eight steps outlast every fault of a night, and in the next one resume mends a login', {
  timeout: 240_000,
}, async () => {
  const fleet = await startFleet();
  const clock = steppingClock(fleet);
  // It begins in the past: on a clock ahead of tmux's, no pane would seem to have new output.
  let skipped = -65 * 60_000;
  clock.stepTo(skipped);
  Object.assign(fleet.env, clock.env);
  await fleet.tmux('set-environment', '-g', 'NODE_OPTIONS', clock.env.NODE_OPTIONS);

  const session = await workTwoNights(fleet, {
    hire(_, acts, journal) {
      const turns = acts.map((act) => turnFor(act, journal));
      const { argv, folder, received } = fleet.unstartedStandIn('claude', { turns });
      return { command: argv, cwd: folder, heard: received };
    },
    skip(ms) {
      skipped += ms;
      clock.stepTo(skipped);
    },
    stallAfter: '7s',
    patienceMs: 45_000,
  });
  // For reading what an operator would have seen.
  if (process.env.READBACK_NIGHT_OUTPUT) writeFileSync(process.env.READBACK_NIGHT_OUTPUT, session);
});
