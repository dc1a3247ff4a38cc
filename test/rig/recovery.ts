import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { steppingClock } from './clock-step.ts';
import { type Fleet, startFleet } from './fleet.ts';
import { recordsOf } from './ledger.ts';
import { until } from './until.ts';

/** A fleet with a courier that a test can kill, and whose time of day it can move on. */
export async function startRecovery(config = '', given?: Fleet) {
  const fleet = given ?? (await startFleet());
  const clock = steppingClock(fleet);
  const env = { ...clock.env, READBACK_CONFIG: join(fleet.dir, 'recovery.toml') };
  writeFileSync(env.READBACK_CONFIG, `notify = []\n${config}`);
  const record = recordsOf(fleet);
  let courier = fleet.spawn(['courier'], { env });

  onTestFinished(async ({ task }) => {
    if (!task.result.errors) return;
    for (const { id } of (await readback('log', '--json')).json) console.log((await readback('receipt', id)).stdout);
  });

  const readback = (...args: string[]) => fleet.readback(args, { env });
  async function json(...args: string[]) {
    const { exitCode, json: lines } = await readback(...args, '--json');
    return { exitCode, ...lines[0] };
  }
  async function killCourier() {
    courier.kill('SIGKILL');
    await courier;
    courier = fleet.spawn(['courier'], { env });
  }
  const stored = (id: string, timeout?: number) => expect.poll(() => record(id), timeout ? { timeout } : {});

  /** Moves the courier's clock to when the work is to go on, or that long after. */
  async function skipWait(id: string, moreMs = 0) {
    const resumesAt = await until(`${id} to wait for a time`, () => record(id).resumesAt);
    clock.stepTo(resumesAt + moreMs - Date.now());
  }

  const alarms = async () =>
    (await readback('alarms', '--json')).json.map(({ id, cause }) => `${cause} ${id}`);
  return { fleet, env, clock, record, stored, readback, json, killCourier, skipWait, alarms };
}
