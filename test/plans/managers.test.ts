import { expect, test } from 'vitest';
import { hire } from '../rig/managers.ts';
import { startRecovery } from '../rig/recovery.ts';

const WAITS = { outcome: 'working', waitsFor: 'delegates' };

test('a manager hears of each brief once, and its own message is answered only after that', async () => {
  const { fleet, json, stored, killCourier } = await startRecovery();
  const [lead, api, web] = await Promise.all(['lead', 'api', 'web'].map((name) => hire(fleet, name)));
  expect(await json('send', 'api', 'Go', '--report-back')).toMatchObject({ exitCode: 2 });
  const { id } = await json('send', 'lead', 'Ship it');
  expect(await lead.brief('lead', 'Go')).toMatchObject({ exitCode: 2, error: 'circle' });
  expect(await lead.brief('api', 'Go', '--after', id)).toMatchObject({ exitCode: 2, error: 'circle' });
  expect(await lead.brief('api', 'Paginate')).toMatchObject({ exitCode: 0, reportBack: true });
  const page = await lead.brief('web', 'Draw the page');
  expect(api.received()).toEqual([expect.stringMatching(/^Paginate\n.*final reply is passed on/)]);
  await lead.answer('Handed out.');
  await stored(id).toMatchObject(WAITS);

  // A manager is not done while its work is out, except to the worker for which it waits.
  expect(await json('wait', 'lead', '--timeout', '1s')).toMatchObject({ exitCode: 124, state: 'idle' });
  expect(await api.readback('wait', 'lead', '--timeout', '30s')).toMatchObject({ exitCode: 0 });

  // The question is answered although the manager hands out more work in that turn.
  const question = api.readback('ask', 'lead', 'Which cursor?');
  await lead.prompt(2);
  const extra = await lead.brief('web', 'Later', '--at', '1h');
  await lead.readback('cancel', extra.id);
  await lead.answer('By date.');
  expect(await question).toMatchObject({ exitCode: 0, answer: 'By date.' });

  await web.failTurn('400 No such model');
  await killCourier();
  expect(await lead.prompt(3)).toMatch(/web gave NO ANSWER \(failed\).*\n> .*No such model/);
  expect(await lead.readback('resume', page.id)).toMatchObject({ exitCode: 0 });
  expect(await web.prompt(2)).toMatch(/again:\n\nDraw the page\n\(From the agent lead\. Your final reply/);
  await web.answer('Drawn.');
  await lead.answer('Resumed web.');
  expect(await lead.prompt(4)).toMatch(/web answered .*\n> Drawn\.$/);
  await lead.answer('The page is drawn.');
  await api.answer('Paginated.');
  await killCourier();
  expect(await lead.prompt(5)).toMatch(/api answered .*\n> Paginated\.$/);
  expect(await json('reply', id)).toMatchObject({ exitCode: 3, ...WAITS, answer: null });
  await lead.answer('Shipped.');

  const reply = await json('reply', id, '--wait', '60s');
  expect(reply.answer).toBe('Handed out.\n\nResumed web.\n\nThe page is drawn.\n\nShipped.');
  const { timeline } = await json('receipt', id);
  expect(timeline.filter(({ kind }) => kind === 'answered')).toEqual([timeline.at(-1)]);
  expect([lead, api, web].map((agent) => agent.received().length)).toEqual([5, 1, 2]);
  expect((await fleet.readback(['log', '--to', 'lead', '--json'])).json).toHaveLength(5);
}, 120_000);
