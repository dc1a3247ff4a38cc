import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { Ledger } from '../../../src/ledger/ledger.ts';
import { until } from '../../rig/until.ts';
import { benchFleet, onCleanUp } from '../fleets.ts';
import type { Row } from '../row.ts';
import { succeed } from '../sending.ts';
import { loadOf, loadRow, megabytesOf } from '../usage.ts';

const AGENTS = 30;
const WARM_UP_MS = 15_000;
const MEASURED_MS = 60_000;

/** The courier that a send leaves behind, while every agent works on a brief and redraws its screen each second. */
export async function* courier(): AsyncGenerator<Row> {
  const fleet = await benchFleet();
  const faults = { holdTurns: true, clock: true };
  for (let n = 0; n < AGENTS; n++)
    await fleet.standIn(`mgr-${n}`, 'claude', { faults, width: 120, height: 36 });
  await succeed(fleet, ['send', 'mgr-*', 'Work through the night.', '--wait', '60s']);
  const { db, messages, roles } = new Ledger(fleet.env.READBACK_HOME);
  onCleanUp(() => db.close());
  const courierPid = () => roles.holderPid('detached', fleet.socket);
  await until('the courier to start', courierPid);
  const pid = courierPid();

  await pause(WARM_UP_MS);
  const before = megabytesOf(pid);
  const load = await loadOf(fleet, pid, MEASURED_MS);
  assert.equal(messages.underWay().length, AGENTS);
  yield loadRow(`courier, ${AGENTS} working agents: CPU`, load, 2);
  yield { what: "courier's memory", figure: megabytesOf(pid), unit: ' MB' };
  yield {
    what: "courier's memory, against a minute before",
    figure: megabytesOf(pid) / before,
    atMost: 1.1,
    unit: '×',
  };
}
