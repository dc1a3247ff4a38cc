import assert from 'node:assert/strict';
import { writePlan } from '../../rig/plans.ts';
import { until } from '../../rig/until.ts';
import { realAgent } from '../agents.ts';
import { ratio } from '../row.ts';
import { delivering, nextBrief, succeed, WITH_COURIER } from '../sending.ts';
import { interleaved, median } from '../timing.ts';

const STEPS = 10;

/** What follows a send: the wait for an answer, and the step from one prompt to the next. */
export async function* steps() {
  const { fleet, name, model, receiver, send } = await realAgent('claude');
  const ask = delivering(receiver, async (text) =>
    assert.equal(await succeed(fleet, ['ask', name, text], WITH_COURIER), 'Understood.\n'),
  );
  const [asked, sent] = await interleaved(5, ask, send);
  yield ratio('`ask`, against a send', [asked, sent], 2);

  const briefs = Array.from({ length: STEPS }, nextBrief);
  const chain = briefs.map((text, n) => [`s${n}`, { to: name, text, after: n > 0 ? [`s${n - 1}`] : [] }]);
  await succeed(fleet, ['run', writePlan(fleet, { steps: Object.fromEntries(chain) })], WITH_COURIER);
  await until('the last step', () => model.copiesOf(briefs.at(-1)));
  await until('its answer', () => receiver.hasAnswered(briefs.at(-1)));
  assert.deepEqual(briefs.map(model.copiesOf), Array(STEPS).fill(1));
  const times = briefs.map(model.heardAt);
  const step = { ms: median(times.slice(1).map((at, n) => at - times[n])) };
  yield ratio('one step of a chain, against a send', [step, sent], 2);

  // Mail for the morning keeps a courier on duty, as on any night with work.
  await fleet.readback(['send', name, nextBrief(), '--at', '8h'], WITH_COURIER);
  const [beside] = await interleaved(5, ask);
  yield ratio('`ask` while a courier runs, against a send', [beside, sent], 2);
}
