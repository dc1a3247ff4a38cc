import { MailLedger } from '../../../src/delivery/store.ts';
import type { Fleet } from '../../rig/fleet.ts';
import { until } from '../../rig/until.ts';
import { openDeck } from '../deck-driver.ts';
import { benchFleet } from '../fleets.ts';
import { ratio } from '../row.ts';
import { cursors, nextBrief, succeed, verifiedSend } from '../sending.ts';
import { interleaved, timed } from '../timing.ts';

const MESSAGES = 100_000;
const SPAN_MS = 20 * 24 * 60 * 60 * 1000;

/** Copies its one real message, with its timeline and answer: all to the same agent, which is the worst for a send. */
function fill(fleet: Fleet) {
  const { db, messages } = new MailLedger(fleet.env.READBACK_HOME);
  const [real] = messages.log({});
  const timeline = messages.timeline(real.id);
  db.transaction(() => {
    for (let n = 1; n < MESSAGES; n++) {
      const at = Math.round(real.createdAt - SPAN_MS * (1 - n / MESSAGES));
      const [id, preview] = [messages.unusedId(), nextBrief()];
      const body = messages.storeText(preview);
      const times = { createdAt: at, updatedAt: at };
      const progress = { ...real.progress, paste: { ...real.progress.paste, typedAt: at }, outcomeAt: at };
      messages.insert({ ...real, ...times, id, batch: id, body, typedText: body, preview, progress });
      for (const event of timeline) messages.addEvent(id, { ...event, at });
    }
  });
  db.close();
}

async function site() {
  const fleet = await benchFleet();
  return {
    fleet,
    send: verifiedSend(fleet, 'mgr', await cursors(fleet, ['mgr'])),
    inbox: () => timed(() => succeed(fleet, ['inbox'])),
    async deck() {
      const { start, close } = await openDeck(fleet);
      await close();
      return start;
    },
  };
}

export async function* ledger() {
  const [full, empty] = [await site(), await site()];
  await full.send();
  await until('its answer', async () =>
    (await succeed(full.fleet, ['log', '--json'])).includes('"answered"'),
  );
  fill(full.fleet);
  const what = `${MESSAGES.toLocaleString('en')} messages, against none`;
  yield ratio(`${what}: inbox`, await interleaved(9, full.inbox, empty.inbox), 1.2);
  yield ratio(`${what}: deck's start`, await interleaved(7, full.deck, empty.deck));
  yield ratio(`${what}: send`, await interleaved(7, full.send, empty.send), 1.2);
}
