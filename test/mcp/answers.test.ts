import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { connect, connectAs } from './client.ts';

test('an agent hands out work, and collects the answers by id', async () => {
  const fleet = await startFleet();
  const [api, web, { call }] = await Promise.all([
    fleet.standIn('api', 'claude'),
    fleet.standIn('web', 'claude'),
    connectAs(fleet, 'lead'),
  ]);
  await Promise.all([api.fault({ holdTurns: true }), web.willReply('Deployed.')]);

  const asked = await call('ask', { to: 'api', text: 'Build it', timeout_seconds: 0.2, due: '2h' });
  expect(asked.text).toMatch(/^NO ANSWER YET .* Do not send it again\./);
  const [{ id, due }] = asked.data.replies;
  expect(due).toBeGreaterThan(Date.now() + 3_600_000);
  const [next] = (await call('send', { to: 'web', text: 'Deploy it', after: [id] })).data.receipts;
  expect(next).toMatchObject({ reason: 'after' });
  expect(web.received()).toEqual([]);

  const collecting = call('reply', { ids: [id, next.id], wait_seconds: 45 });
  await api.answer('Built.');
  expect((await collecting).data).toMatchObject({
    answered: true,
    replies: [{ answer: 'Built.' }, { answer: 'Deployed.' }],
  });
  expect(web.received()).toEqual([expect.stringContaining('Deploy it')]);
  expect((await call('report')).data).toMatchObject({
    summary: 'Nothing needs a person. Otherwise: 2 answered.',
    entries: [{ answerPreview: 'Built.' }, { answerPreview: 'Deployed.' }],
  });

  for (const [tool, input, says] of [
    ['ask', { to: 'lead', text: 'Hi' }, 'waits for itself'],
    ['ask', { to: 'web', text: 'Hi', at: '25:00' }, '"at" must be a time'],
    ['send', { to: 'web', text: 'Hi', after: ['zzzzzz'] }, 'zzzzzz'],
    ['reply', { ids: [id, 'zzzzzz'] }, 'zzzzzz'],
    ['reply', { ids: [id], part: 2 }, 'The last is 1'],
    ['report', { since: 'last night' }, '"since" must be a time'],
  ] as const)
    expect(await call(tool, input)).toMatchObject({ isError: true, text: expect.stringContaining(says) });
  expect((await fleet.readback(['log', '--json'])).json).toHaveLength(2);
});

test('long answers come in parts, and one that does not fit is left for another call', async () => {
  const fleet = await startFleet();
  const long = Array.from({ length: 150 }, (_, line) => `Line ${line} ${'x'.repeat(70)}`).join('\n');
  const agents = await Promise.all(
    ['api', 'web'].map((name) => fleet.standIn(name, 'claude', { height: 200 })),
  );
  await Promise.all(agents.map((agent) => agent.willReply(long)));
  const { call } = await connect(fleet);

  const { text, data } = await call('ask', { to: 'api,web', text: 'List them' });
  const [first, second] = data.replies;
  expect(text).toContain(`web answered ${second.id}, but there is no room for it here`);
  expect(first).toMatchObject({ part: 1, parts: 2 });
  const [rest] = (await call('reply', { ids: [first.id], part: 2 })).data.replies;
  expect(first.answer + rest.answer).toBe(long);
});
