import { expect, test } from 'vitest';
import { startFleet } from '../rig/fleet.ts';
import { brief, receipt, send } from '../rig/mail.ts';
import { connect, connectAs } from './client.ts';

test('offers ten tools, and says which deliver nothing and which can type into another agent', async () => {
  const { client } = await connect(await startFleet());
  const { tools } = await client.listTools();
  expect(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]))).toEqual({
    list_agents: true,
    wait: false,
    peek: true,
    send: false,
    receipt: false,
    inbox: false,
    read: false,
    ask: false,
    reply: false,
    report: false,
    cancel: false,
    resume: false,
    interrupt: false,
  });
  const canType = tools.filter(({ annotations }) => annotations.openWorldHint).map(({ name }) => name);
  expect(canType.sort()).toEqual([
    'ask',
    'cancel',
    'inbox',
    'interrupt',
    'receipt',
    'reply',
    'report',
    'resume',
    'send',
    'wait',
  ]);
  expect(tools.find(({ name }) => name === 'send').inputSchema.required).toEqual(['to', 'text']);
});

test('an agent finds another, sends under its own name, waits, and reads the answer', async () => {
  const fleet = await startFleet();
  const [web, { call }] = await Promise.all([fleet.standIn('web', 'codex'), connectAs(fleet, 'lead')]);
  await web.fault({ holdTurns: true });

  const listed = await call('list_agents');
  expect(listed.data.you).toBe('lead');
  // tmux renames a new window after its program, in its own time.
  const { json } = await fleet.readback(['ls', '--json']);
  expect(listed.data.agents).toEqual(json.map((agent) => ({ ...agent, window: expect.any(String) })));

  const sent = await call('send', { to: '*', text: 'Run the tests' });
  expect(sent.text).toMatch(/^Delivered to web\./);
  expect(sent.data).toMatchObject({ delivered: true, receipts: [{ from: 'lead', to: 'web' }] });
  expect(web.received()).toEqual([expect.stringContaining('Run the tests')]);

  const early = await call('wait', { agent: 'web', timeout_seconds: 0.2 });
  expect(early).toMatchObject({ isError: false, data: { summary: 'NOT REACHED: web is busy.' } });
  const waited = call('wait', { agent: 'web' });
  await web.finishTurn();
  await web.say('All 12 pass.');
  expect((await waited).data).toMatchObject({ reached: true, agents: [{ state: 'idle' }] });
  expect((await call('peek', { agent: 'web', reply: true })).data.reply).toContain('All 12 pass.');
  expect((await call('peek', { agent: 'web' })).data.screen).toContain('Run the tests');
});

test('what was not delivered comes first, is no error, and is not doubled by a second call', async () => {
  const fleet = await startFleet();
  const [api, web, { call }] = await Promise.all([
    fleet.standIn('api', 'claude'),
    fleet.standIn('web', 'grok'),
    connect(fleet),
  ]);
  await web.openDialog();

  const { isError, text, data } = await call('send', { to: 'api,web', text: 'Freeze main' });
  expect(isError).toBe(false);
  expect(text).toMatch(/^NOT DELIVERED to web\. Do not send it again\.\n/);
  expect(JSON.stringify(data)).toMatch(/^\{"summary":"NOT DELIVERED to web\. Do not send it again\./);
  expect(data).toMatchObject({
    delivered: false,
    receipts: [
      { to: 'web', status: 'inbox', reason: 'blocked' },
      { to: 'api', status: 'delivered' },
    ],
  });

  const again = await call('send', { to: 'web', text: 'Freeze main' });
  expect(again.data.receipts).toMatchObject([{ id: data.receipts[0].id, repeat: true }]);
  expect(api.received()).toEqual(['Freeze main']);
  expect(web.bytes()).toBe('');
});

test('receipt waits for a queued message to be taken', async () => {
  const fleet = await startFleet();
  const [api, { call }] = await Promise.all([fleet.standIn('api', 'claude'), connect(fleet)]);
  await api.holdTurn();
  const [{ id }] = (await call('send', { to: 'api', text: 'Then deploy' })).data.receipts;
  expect((await call('receipt', { id })).text).toMatch(/^NOT DELIVERED to api\./);

  const followed = call('receipt', { id, wait_seconds: 30 });
  await api.finishTurn();
  expect((await followed).data).toMatchObject({ summary: 'Delivered to api.', status: 'delivered' });
  expect(api.received().filter((text) => text === 'Then deploy')).toHaveLength(1);
});

test("only_when_idle keeps a message out of a busy agent's queue", async () => {
  const fleet = await startFleet();
  const [api, { call }] = await Promise.all([fleet.standIn('api', 'claude'), connect(fleet)]);
  await api.holdTurn();
  const { data } = await call('send', { to: 'api', text: 'Then deploy', only_when_idle: true });
  expect([data.receipts[0].reason, api.bytes()]).toEqual(['busy', '']);
});

test('inbox lists the mail of the caller, and only its own read of every part delivers', async () => {
  const fleet = await startFleet();
  const [other, lead, operator] = await Promise.all([
    fleet.standIn('other', 'claude'),
    connectAs(fleet, 'lead'),
    connect(fleet),
  ]);
  await other.openDialog();
  await send(fleet, 'other', 'Not for the lead');
  const text = brief(500, '🚀');
  const { id } = await send(fleet, 'lead', text);
  expect((await lead.call('inbox')).data.receipts).toMatchObject([{ id }]);
  expect((await lead.call('inbox', { agent: 'other' })).data.receipts).toMatchObject([{ to: 'other' }]);

  for (const part of [1, 2]) expect((await operator.call('read', { id, part })).data.status).toBe('inbox');
  const last = (await lead.call('read', { id, part: 2 })).data;
  expect(last).toMatchObject({ status: 'inbox', part: 2, parts: 2 });
  expect(last.summary).toMatch(/now read part 1\.$/);
  const first = (await lead.call('read', { id })).data;
  expect(first.text + last.text).toBe(text);
  expect(await receipt(fleet, id)).toMatchObject({ status: 'delivered', evidence: { kind: 'read' } });
  expect((await lead.call('inbox')).data.receipts).toEqual([]);
});

test('a refusal is a tool error with its cause, and records nothing', async () => {
  const fleet = await startFleet();
  const [web, { call }] = await Promise.all([fleet.standIn('web', 'codex'), connect(fleet)]);
  const refusals: [string, Record<string, unknown>, RegExp][] = [
    ['send', { to: 'wbe', text: 'Hello' }, /No agent matches "wbe".*web/],
    ['send', { to: 'web', text: '' }, /empty/],
    ['send', { to: 'web', text: 'Hello', from: 'boss' }, /from/],
    ['send', { to: 'web', text: 'Hello', if_busy: 'queue' }, /if_busy/],
    ['read', { id: 'nosuch' }, /No message has the id/],
    ['wait', { agent: 'web', timeout_seconds: 3600 }, /45/],
  ];
  for (const [name, input, cause] of refusals) {
    expect(await call(name, input)).toMatchObject({ isError: true, text: expect.stringMatching(cause) });
  }
  expect((await call('peek', { agent: 'wbe' })).data.error).toBe('no-such-target');
  expect((await fleet.readback(['log', '--json'])).json).toEqual([]);
  expect(web.bytes()).toBe('');
});

test('when stdin closes it cuts waits short, finishes a send, and has written only protocol', async () => {
  const fleet = await startFleet();
  const web = await fleet.standIn('web', 'claude', { faults: { swallowEnters: 1 } });
  const hello = {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'test', version: '0' },
  };
  const wait = { agent: 'web', states: ['blocked'], timeout_seconds: 45 };
  const input = [
    { id: 1, method: 'initialize', params: hello },
    { id: 2, method: 'tools/call', params: { name: 'wait', arguments: wait } },
    { id: 3, method: 'tools/call', params: { name: 'send', arguments: { to: 'web', text: 'Last words' } } },
  ].map((request) => `${JSON.stringify({ jsonrpc: '2.0', ...request })}\n`);

  const { exitCode, stdout, stderr } = await fleet.readback(['mcp'], { input: input.join('') });

  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  const lines = stdout.trimEnd().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { id: 1 },
    { id: 2, result: { structuredContent: { reached: false } } },
    { id: 3, result: { structuredContent: { delivered: true } } },
  ]);
  expect(web.received()).toEqual(['Last words']);
});
