import assert from 'node:assert/strict';
import { MailLedger } from '../../../src/delivery/store.ts';
import type { Fleet } from '../../rig/fleet.ts';
import { realAgent } from '../agents.ts';
import { ratio } from '../row.ts';
import { nextBrief, succeed } from '../sending.ts';
import { interleaved, timed } from '../timing.ts';

const MESSAGES = 30_000;
/** Within the 18 hours that a report covers, so that it lists them all. */
const SPAN_MS = 12 * 3_600_000;

/** Copies the ledger's one real message with its timeline. Each copy has a text and an answer of its own. */
function fill(fleet: Fleet, count: number, spanMs: number) {
  const { db, messages } = new MailLedger(fleet.env.READBACK_HOME);
  const [real] = messages.log({});
  const [{ progress }, timeline] = [real, messages.timeline(real.id)];
  assert(progress.status === 'delivered');
  db.transaction(() => {
    for (let n = 1; n < count; n++) {
      const at = Math.round(real.createdAt - spanMs * (1 - n / count));
      const [id, preview] = [messages.unusedId(), nextBrief()];
      const body = messages.storeText(preview);
      const answer = {
        ...progress.answer,
        digest: messages.storeText(`Part ${n} is done, and its tests pass.`),
      };
      const paste = { ...progress.paste, typedAt: at, seq: n - count };
      const own = { id, batch: id, body, typedText: body, preview, createdAt: at, updatedAt: at };
      messages.insert({ ...real, ...own, progress: { ...progress, paste, answer, outcomeAt: at } });
      for (const event of timeline) messages.addEvent(id, { ...event, at });
    }
  });
  db.close();
}

export async function* ledger() {
  const { fleet, name, send } = await realAgent('claude');
  const env = { READBACK_HOME: `${fleet.dir}/full` };
  await succeed(fleet, ['ask', name, nextBrief()], { env });
  fill({ ...fleet, env: { ...fleet.env, ...env } }, MESSAGES, SPAN_MS);
  const printing =
    (sign: RegExp, ...args: string[]) =>
    () =>
      timed(async () => assert.match(await succeed(fleet, args, { env }), sign));
  const [sent, report, grep] = await interleaved(
    3,
    send,
    printing(new RegExp(`${MESSAGES} answered`), 'report'),
    printing(/ Brief \d+:/, 'log', '--grep', 'part 777 is'),
  );
  yield ratio('`report` of 30,000 messages, against a send', [report, sent], 5);
  yield ratio('`log --grep` among them, against a send', [grep, sent], 5);
}
