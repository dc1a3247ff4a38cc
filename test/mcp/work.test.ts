import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';
import { connectAs } from './client.ts';

test("an agent may cancel, interrupt and resume its own messages, and nobody else's", async () => {
  const fleet = await startFleet();
  const turns = [{ ends: 'hang' }, { ends: 'hang' }];
  const [web, { call }] = await Promise.all([
    fleet.standIn('web', 'claude', { turns }),
    connectAs(fleet, 'lead'),
  ]);
  const refused = { isError: true, data: { error: 'not-yours' } };
  const theirs = await send(fleet, 'web', "A person's brief");
  expect(await call('interrupt', { agent: 'web' })).toMatchObject(refused);
  for (const tool of ['cancel', 'resume']) expect(await call(tool, { id: theirs.id })).toMatchObject(refused);
  expect(await call('send', { to: 'web', text: 'Hello', check: 'true' })).toMatchObject({ isError: true });
  expect(web.events('turn-cut')).toEqual([]);
  await web.answer('Done.');

  const sendOwn = async (input) => (await call('send', { to: 'web', ...input })).data.receipts[0].id;
  const id = await sendOwn({ text: 'My brief' });
  const next = await sendOwn({ text: 'Never mind', after: [id] });
  expect((await call('cancel', { id: next })).text).toMatch(/^Withdrawn/);
  expect((await call('interrupt', { agent: 'web' })).text).toMatch(/^web has stopped/);
  expect((await call('resume', { id, text: 'Go on.' })).text).toMatch(/^Delivered to web/);
  expect(web.received()).toEqual([
    "A person's brief",
    expect.stringMatching(/^My brief/),
    expect.stringMatching(/^Go on.*My brief/s),
  ]);
});
