import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';
import { MailLedger } from '../../../src/delivery/store.ts';
import { writePlan } from '../../rig/plans.ts';
import { until } from '../../rig/until.ts';
import { benchFleet, cleanUp, onCleanUp } from '../fleets.ts';
import type { Row } from '../row.ts';
import { WITH_COURIER } from '../sending.ts';
import { loadOf, loadRow, WARM_UP_MS } from '../usage.ts';

const STEPS = 1000;
/** What each step goes after. */
const SHAPES: Record<string, (index: number) => string[]> = {
  chain: (index) => [`s${index - 1}`],
  fan: () => ['s0'],
  queue: () => [],
};

/** The time to record a large plan, and the courier's load while all of it waits behind one turn. */
export async function* plan(): AsyncGenerator<Row> {
  for (const [shape, after] of Object.entries(SHAPES)) {
    const fleet = await benchFleet();
    await fleet.standIn('api', 'claude', { turns: [{ ends: 'hang' }] });
    const steps = Array.from({ length: STEPS }, (_, index) => [
      `s${index}`,
      { to: 'api', text: `Do part ${index}`, after: index > 0 ? after(index) : [] },
    ]);
    const file = writePlan(fleet, { due: '8h', steps: Object.fromEntries(steps) });
    const start = performance.now();
    const { json, stderr } = await fleet.readback(['run', file, '--json'], WITH_COURIER);
    const what = `plan of ${STEPS} steps, a ${shape}`;
    yield { what: `${what}: run`, figure: performance.now() - start, atMost: 2000, unit: ' ms' };
    assert.equal(json.length, STEPS, stderr);

    const { db, messages, roles } = new MailLedger(fleet.env.READBACK_HOME);
    onCleanUp(() => db.close());
    await until('the first step to arrive', () => messages.underWay().length === 1);
    await pause(WARM_UP_MS);
    yield loadRow(
      `${what}: courier's CPU`,
      await loadOf(fleet, roles.holderPid('courier', fleet.socket), 10_000),
    );
    await cleanUp();
  }
}
