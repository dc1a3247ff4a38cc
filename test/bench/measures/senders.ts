import assert from 'node:assert/strict';
import { MailLedger } from '../../../src/delivery/store.ts';
import type { Fleet } from '../../rig/fleet.ts';
import { until } from '../../rig/until.ts';
import { benchFleet } from '../fleets.ts';
import { ratio } from '../row.ts';
import { nextBrief, succeed } from '../sending.ts';
import { interleaved, timed } from '../timing.ts';

const SENDERS = 30;
const OPEN = 500;
const OTHERS = 2;

/** Leaves a real message waiting for each of the busy agents, and then copies those. */
async function fill(fleet: Fleet) {
  await fleet.readback(['send', 'other-*', nextBrief(), '--if-busy', 'inbox']);
  const { db, messages } = new MailLedger(fleet.env.READBACK_HOME);
  const real = messages.open();
  db.transaction(() => {
    for (let n = OTHERS; n < OPEN; n++) {
      const [id, preview] = [messages.unusedId(), nextBrief()];
      const body = messages.storeText(preview);
      messages.insert({ ...real[n % OTHERS], id, batch: id, body, typedText: body, preview });
    }
  });
  assert.equal(messages.open().length, OPEN);
  db.close();
}

async function site() {
  const fleet = await benchFleet();
  const agent = await fleet.standIn('mgr', 'claude', { reply: 'Understood.' });
  for (let n = 0; n < OTHERS; n++)
    await fleet.standIn(`other-${n}`, 'claude', { faults: { holdTurns: true } });
  await succeed(fleet, ['send', 'other-*', 'Work through the night.']);
  async function sendAll() {
    const briefs = Array.from({ length: SENDERS }, nextBrief);
    const before = agent.received().length;
    const cost = await timed(() =>
      Promise.all(briefs.map((brief) => succeed(fleet, ['send', 'mgr', brief, '--wait', '120s']))),
    );
    await until('the turns to end', () => agent.events('turn-ended').length === agent.received().length);
    assert.deepEqual(agent.received().slice(before).sort(), briefs.sort());
    return cost;
  }
  return { fleet, sendAll };
}

export async function* senders() {
  const [full, empty] = [await site(), await site()];
  await fill(full.fleet);
  const what = `${SENDERS} senders, ${OPEN} open messages against none`;
  const costs = await interleaved(1, full.sendAll, empty.sendAll);
  yield ratio(`${what}: time`, costs, 1.5);
  yield ratio(`${what}: CPU`, costs, 1.5, 'cpuMs');
}
