import { expect, test } from 'vitest';
import { connect, connectAs } from '../mcp/client.ts';
import { startFleet, withBuild } from '../rig/fleet.ts';
import { compareBuilds, type Note } from './compare.ts';
import { V0_1, V0_2 } from './releases.ts';
import { shapeOf } from './shape.ts';

/** Returns a function that calls a tool, and notes the shape of its result. */
function caller({ call }: Awaited<ReturnType<typeof connect>>, note: Note) {
  return async (tool: string, input = {}) => {
    const { isError, data } = await call(tool, input);
    note(`${tool} ${JSON.stringify(input)}`, shapeOf({ isError, data }));
    return data;
  };
}

test.each([
  { ...V0_1, count: 7 },
  { ...V0_2, count: 10 },
])('every tool of $version takes its released inputs, and requires no new one', async ({ dist, count }) => {
  const fleet = await startFleet();
  const [released, current] = await Promise.all(
    [withBuild(fleet, dist), fleet].map(async (build) => {
      const { tools } = await (await connect(build)).client.listTools();
      return Object.fromEntries(tools.map(({ name, inputSchema }) => [name, inputSchema]));
    }),
  );
  const withoutProse = (schema: object) =>
    schema && JSON.parse(JSON.stringify(schema, (key, value) => (key === 'description' ? undefined : value)));

  expect(Object.keys(released)).toHaveLength(count);
  for (const [tool, { properties, required = [] }] of Object.entries(released)) {
    expect(current).toHaveProperty(tool);
    expect(required, tool).toEqual(expect.arrayContaining(current[tool].required ?? []));
    // Equal, so that no limit is added, and the `states` of `wait` stay a closed set.
    for (const [input, schema] of Object.entries(properties))
      expect(withoutProse(current[tool].properties[input]), `${tool}: ${input}`).toEqual(
        withoutProse(schema),
      );
  }
});

test('the tools for agents and mail give their released fields', () =>
  compareBuilds(V0_1, async (fleet, note) => {
    const [api, away] = await Promise.all([fleet.standIn('api', 'claude'), fleet.standIn('away', 'claude')]);
    await away.scroll();
    const run = caller(await connectAs(fleet, 'me'), note);

    await run('list_agents');
    await run('peek', { agent: 'api', reply: true });
    const { receipts } = await run('send', { to: 'api', text: 'Hello', idempotency_key: 'k' });
    await run('receipt', { id: receipts[0].id, wait_seconds: 30 });
    await run('wait', { agent: 'api' });
    await run('wait', { agent: 'away', states: ['busy'], timeout_seconds: 0 });
    await run('peek', { agent: 'api' });
    await run('peek', { agent: 'api', reply: true });
    await run('send', { to: 'away', text: 'Later', only_when_idle: true, deadline_minutes: 60 });
    await run('inbox', { agent: 'away' });
    await run('send', { to: 'nobody', text: 'Hello' });
    expect(api.received()).toEqual([expect.stringContaining('Hello')]);

    const [{ id }] = (await fleet.readback(['send', 'me', 'word '.repeat(2000), '--json'])).json;
    await run('inbox');
    await run('read', { id });
    expect(await run('read', { id, part: 2 })).toMatchObject({
      status: 'delivered',
      evidence: { kind: 'read' },
    });
  }));

test('the tools for answers and plans give their released fields', () =>
  compareBuilds(V0_2, async (fleet, note) => {
    const [api, docs] = await Promise.all([
      fleet.standIn('api', 'claude', { reply: 'All 212 tests pass.' }),
      fleet.standIn('docs', 'claude'),
      fleet.standIn('bill', 'claude', { faults: { failTurns: '401 The login has expired' } }),
    ]);
    const run = caller(await connect(fleet), note);

    const asked = await run('ask', { to: 'api', text: 'Which tests fail?', timeout_seconds: 45 });
    const [{ id }] = asked.replies;
    const answered = { answered: true, replies: [{ outcome: 'answered', answer: 'All 212 tests pass.' }] };
    expect(asked).toMatchObject(answered);
    expect(await run('reply', { ids: [id], wait_seconds: 1, part: 1 })).toMatchObject(answered);
    expect(await run('ask', { to: 'bill', text: 'Fix the refunds' })).toMatchObject({
      answered: false,
      replies: [{ outcome: 'failed' }],
    });
    expect(await run('send', { to: 'docs', text: 'Later', at: '1h', after: [id], due: '2h' })).toMatchObject({
      delivered: false,
      receipts: [{ reason: 'scheduled', after: [id] }],
    });
    await run('wait', { agent: 'api,docs', states: ['idle'], any: true });
    await run('reply', { ids: ['zzzzzz'] });
    const { entries } = await run('report', { since: '1h', part: 1 });

    expect(entries[0]).toMatchObject({ to: 'bill', problems: ['failed'] });
    expect([api.received(), docs.received()]).toEqual([['Which tests fail?'], []]);
  }));
