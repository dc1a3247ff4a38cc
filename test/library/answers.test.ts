import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { startConsumer } from './consumer.ts';

test('a program asks, plans, and reads the answer and the report', async () => {
  const fleet = await startFleet();
  const [web, { evaluate }] = await Promise.all([fleet.standIn('web', 'claude'), startConsumer(fleet)]);
  await web.willReply('All 12 pass.');

  const result = await evaluate(
    `const [asked] = await readback.ask('web', 'Run the tests', { timeoutMs: 60_000 });
     const at = new Date(Date.now() + 3_600_000);
     const [planned] = await readback.send('web', 'Again', { at, after: [asked.id], due: +at + 1000 });
     const refused = await readback.ask('web', 'Never', { after: ['zzzzzz'] }).catch(({ code }) => code);
     return { asked, planned, refused, again: await readback.reply(asked.id), report: await readback.report() };`,
  );

  const { asked, planned } = result;
  expect(result).toMatchObject({
    asked: { outcome: 'answered', answer: 'All 12 pass.' },
    planned: { reason: 'scheduled', after: [asked.id], due: planned.at + 1000 },
    refused: 'no-such-message',
    again: { answer: 'All 12 pass.' },
    report: [
      { id: planned.id, problems: ['undelivered'], remedy: 'readback courier' },
      { id: asked.id, problems: [], answerPreview: 'All 12 pass.' },
    ],
  });
  expect(web.received()).toEqual(['Run the tests']);
});
