import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { MailLedger } from '../../../src/delivery/store.ts';
import { stopCouriers } from '../../rig/couriers.ts';
import { until } from '../../rig/until.ts';
import { benchFleet, onCleanUp } from '../fleets.ts';
import { type Row, rounded, type Settings } from '../row.ts';
import { succeed, WITH_COURIER } from '../sending.ts';
import { median } from '../timing.ts';
import { loadOf, loadRow, megabytesOf, serverOf } from '../usage.ts';

const AGENTS = 30;
const WARM_UP_MS = 15_000;
const MEASURED_MS = 60_000;
const PERIODS = 6;

/** The courier that a send leaves behind, while every agent works on a brief and redraws its screen each second. */
async function startCourier() {
  const fleet = await benchFleet();
  const faults = { holdTurns: true, clock: true };
  for (let n = 0; n < AGENTS; n++)
    await fleet.standIn(`mgr-${n}`, 'claude', { faults, width: 120, height: 36 });
  await succeed(fleet, ['send', 'mgr-*', 'Work through the night.', '--wait', '60s'], WITH_COURIER);
  const { db, messages, roles } = new MailLedger(fleet.env.READBACK_HOME);
  onCleanUp(() => db.close());
  const courierPid = () => roles.holderPid('detached', fleet.socket);
  await until('the courier to start', courierPid);
  await pause(WARM_UP_MS);
  const assertWorking = () => assert.equal(messages.underWay().length, AGENTS);
  return { fleet, pid: courierPid(), assertWorking };
}

export async function* courier(): AsyncGenerator<Row> {
  const { fleet, pid, assertWorking } = await startCourier();
  const load = await loadOf(fleet, pid, MEASURED_MS);
  assertWorking();
  const what = `courier, ${AGENTS} working agents: CPU`;
  yield loadRow(`${what}, with all of tmux's`, load);

  // tmux also works at drawing the agents' screens, with or without a courier.
  await stopCouriers(fleet.couriers);
  const { own: drawing } = await loadOf(fleet, await serverOf(fleet), MEASURED_MS / 3);
  yield loadRow(what, { ...load, server: load.server - drawing, total: load.total - drawing }, 3);
}

export async function* courierMemory({ minutes }: Settings): AsyncGenerator<Row> {
  const { fleet, pid, assertWorking } = await startCourier();
  const periodMs = (minutes * 60_000) / PERIODS;
  const medians: number[] = [];
  for (let period = 1; period <= PERIODS; period++) {
    const samples: number[] = [];
    const sampling = setInterval(() => samples.push(megabytesOf(pid)), 1000);
    const { total } = await loadOf(fleet, pid, periodMs).finally(() => clearInterval(sampling));
    medians.push(median(samples));
    const what = `courier's memory, to minute ${rounded((minutes * period) / PERIODS)}`;
    yield { what, figure: medians.at(-1), unit: ' MB', from: `at ${rounded(total)}% of a core` };
  }
  assertWorking();
  // The first sixth is left out: the heap is still finding its size.
  const growth = medians.at(-1) / medians[1];
  yield { what: "courier's memory, last sixth against the second", figure: growth, atMost: 1.1, unit: '×' };
}
