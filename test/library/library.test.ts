import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { receipt } from '../rig/mail.ts';
import { startConsumer } from './consumer.ts';

test('the options choose the tmux server and the state folder', async () => {
  const fleet = await startFleet();
  const [web, { evaluate }] = await Promise.all([fleet.standIn('web', 'codex'), startConsumer(fleet)]);
  const where = JSON.stringify({ socketPath: fleet.socket, home: fleet.env.READBACK_HOME });
  const elsewhere = { TMUX_TMPDIR: fleet.env.TMPDIR, READBACK_HOME: join(fleet.dir, 'other-state') };

  const result = await evaluate(
    `const agents = await readback.list(${where});
     const [sent] = await readback.send('web', 'Run the tests', { ...${where}, from: 'cron' });
     return { agents, sent, again: await readback.receipt(sent.id, ${where}) };`,
    elsewhere,
  );

  const delivered = { from: 'cron', to: 'web', status: 'delivered' };
  expect(result).toMatchObject({
    agents: [{ name: 'web', state: 'idle' }],
    sent: delivered,
    again: delivered,
  });
  expect(web.received()).toEqual(['Run the tests']);
  expect(await receipt(fleet, result.sent.id)).toMatchObject(delivered);
});

test('an undelivered send resolves, and a read by another than its recipient leaves it so', async () => {
  const fleet = await startFleet();
  const [web, { evaluate }] = await Promise.all([fleet.standIn('web', 'claude'), startConsumer(fleet)]);
  await web.openDialog();

  const message = await evaluate(`const [{ id }] = await readback.send('web', 'One\\nTwo');
    return readback.read(id);`);

  expect(message).toMatchObject({ status: 'inbox', reason: 'blocked', text: 'One\nTwo' });
  expect(web.bytes()).toBe('');
});

test('a send that leaves mail open starts a courier for the chosen server and folder, and still ends', async () => {
  const fleet = await startFleet();
  const [web, { evaluate }] = await Promise.all([fleet.standIn('web', 'claude'), startConsumer(fleet)]);
  const where = JSON.stringify({ socketPath: fleet.socket, home: fleet.env.READBACK_HOME });
  const elsewhere = { TMUX_TMPDIR: fleet.env.TMPDIR, READBACK_HOME: join(fleet.dir, 'other-state') };
  await web.openDialog();

  const sent = await evaluate(`return readback.send('web', 'When you can', ${where})`, {
    ...elsewhere,
    READBACK_COURIER: undefined,
  });
  await web.closeDialog();

  expect(sent).toMatchObject([{ status: 'inbox', courier: true }]);
  await expect.poll(web.received).toEqual(['When you can']);
});

test('errors carry a code, and record nothing', async () => {
  const fleet = await startFleet();
  const [, { evaluate }] = await Promise.all([fleet.standIn('web', 'claude'), startConsumer(fleet)]);

  const codes = await evaluate(`return Promise.all([
    readback.send('wbe', 'Hello'),
    readback.send('web'),
    readback.send('web', 'Hello', { ifBusy: 'interrupt' }),
    readback.send('web', 'Hello', { deadline: new Date('soon') }),
    readback.receipt('nosuch', { waitMs: '5s' }),
    readback.send('web', 'Hello', { idempotency_key: 'k' }),
    readback.send('web', 'Hello', { from: 5 }),
    readback.send('web', 'Hello', { socketPath: '' }),
    readback.receipt(),
    readback.list({ socketName: 'nothing-here' }),
    readback.read('nosuch'),
  ].map((call) => call.catch((error) => error instanceof Error && error.code)));`);

  expect(codes).toEqual(['no-such-target', ...Array(8).fill('usage'), 'no-server', 'no-such-message']);
  expect((await fleet.readback(['log', '--json'])).json).toEqual([]);
});

test('a null option counts as absent', async () => {
  const fleet = await startFleet();
  const [web, { evaluate }] = await Promise.all([fleet.standIn('web', 'claude'), startConsumer(fleet)]);
  await web.openDialog();
  const again = await evaluate(`const nulls = { idempotencyKey: null, deadline: null, waitMs: null };
    await readback.send('web', 'Hello', nulls);
    return readback.send('web', 'Hello', nulls);`);
  expect(again).toMatchObject([{ repeat: true, deadline: null }]);
});

test('an abort ends a watch, whether or not its reader is waiting', async () => {
  const fleet = await startFleet();
  const [, { evaluate }] = await Promise.all([fleet.standIn('web', 'grok'), startConsumer(fleet)]);

  const result = await evaluate(`const stop = new AbortController();
    const [waiting, abandoned] = [1, 2].map(() => readback.watch({ signal: stop.signal }));
    const [first] = await Promise.all([waiting.next(), abandoned.next()]);
    const last = waiting.next();
    setImmediate(() => stop.abort());
    await last;
    return { first, end: await waiting.next() };`);

  expect(result).toMatchObject({ first: { value: { agents: [{ name: 'web' }] } }, end: { done: true } });
});

test('the example reports each agent as it takes the brief, and then ends', async () => {
  const fleet = await startFleet();
  const [api, web, { node }] = await Promise.all([
    fleet.standIn('mgr-api', 'codex'),
    fleet.standIn('mgr-web', 'claude'),
    startConsumer(fleet),
  ]);
  await web.holdTurn();

  const example = node(['brief.js', 'mgr-*', 'File your report']);
  await once(example.stdout, 'data');
  await web.finishTurn();

  expect((await example).stdout.split('\n')).toEqual([
    'mgr-api has it',
    'waiting: mgr-web is busy, and has it queued',
    'mgr-web has it',
  ]);
  for (const agent of [api, web])
    expect(agent.received().filter((text) => text === 'File your report')).toHaveLength(1);
});
