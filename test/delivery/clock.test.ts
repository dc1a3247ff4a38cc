import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';

const HOUR_MS = 3_600_000;

/** Runs a send whose time of day is `offset` ahead, where that is an expression in `calls`. */
async function sendWithClock(fleet, text, offset) {
  const preload = join(fleet.dir, 'clock.cjs');
  writeFileSync(
    preload,
    `const real = Date.now; let calls = 0; Date.now = () => real() + (++calls, ${offset});`,
  );
  const { json } = await fleet.readback(['send', 'mgr', text, '--json'], {
    env: { NODE_OPTIONS: `--require ${preload}` },
  });
  return json[0];
}

test('after the clock has stepped back, a send still knows its own paste', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  for (const [index, offset] of [HOUR_MS, 0].entries()) {
    expect(await sendWithClock(fleet, `Job ${index}`, offset)).toMatchObject({ status: 'delivered' });
    await expect.poll(() => agent.events('turn-ended')).toHaveLength(index + 1);
  }
  expect(agent.received()).toEqual(['Job 0', 'Job 1']);
});

test('a clock that keeps stepping back during a send neither stalls nor hurries it', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude', { faults: { swallowEnters: 1 } });
  expect(await sendWithClock(fleet, 'Job', '-calls * 60_000')).toMatchObject({ status: 'delivered' });
  expect(agent.received()).toEqual(['Job']);
});
