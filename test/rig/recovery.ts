import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { steppingClock } from './clock-step.ts';
import { startFleet } from './fleet.ts';
import { recordsOf } from './ledger.ts';
import { until } from './until.ts';

/** A fleet with a courier that a test can kill. It can move the time of day on, unless its agents are real. */
export async function startRecovery(config = '', { isReal = false } = {}) {
  const fleet = await startFleet();
  const clock = steppingClock(fleet);
  const READBACK_CONFIG = join(fleet.dir, 'recovery.toml');
  const configure = (toml: string) => writeFileSync(READBACK_CONFIG, `notify = []\n${toml}`);
  configure(config);
  Object.assign(fleet.env, { READBACK_CONFIG }, !isReal && clock.env);
  // The stand-ins need this clock too: a record that seems older than its paste proves nothing.
  if (!isReal) await fleet.tmux('set-environment', '-g', 'NODE_OPTIONS', clock.env.NODE_OPTIONS);
  const record = recordsOf(fleet);
  let courier = fleet.spawn(['courier']);

  onTestFinished(async ({ task }) => {
    if (!task.result.errors) return;
    for (const { id } of (await readback('log', '--json')).json)
      console.log((await readback('receipt', id)).stdout);
  });

  const readback = (...args: string[]) => fleet.readback(args);
  async function json(...args: string[]) {
    const { exitCode, json: lines } = await readback(...args, '--json');
    return { exitCode, ...lines[0] };
  }
  async function killCourier() {
    courier.kill('SIGKILL');
    await courier;
    courier = fleet.spawn(['courier']);
  }
  const stored = (id: string, timeout?: number) => expect.poll(() => record(id), timeout ? { timeout } : {});

  /** Moves the clock to when the work is to go on. */
  async function skipWait(id: string) {
    const resumesAt = await until(`${id} to wait for a time`, () => record(id).resumesAt);
    clock.stepTo(resumesAt - Date.now());
  }

  const alarms = async () =>
    (await readback('alarms', '--json')).json.map(({ id, cause }) => `${cause} ${id}`);
  return { fleet, configure, record, stored, readback, json, killCourier, skipWait, alarms };
}
