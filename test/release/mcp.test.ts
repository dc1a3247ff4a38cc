import { expect, test } from 'vitest';
import { connect, connectAs } from '../mcp/client.ts';
import { startFleet, withBuild } from '../rig/fleet.ts';
import { RELEASE_DIST } from './build.ts';
import { compareBuilds } from './compare.ts';
import { shapeOf } from './shape.ts';

test('every released tool takes its released inputs, and requires no new one', async () => {
  const fleet = await startFleet();
  const [released, current] = await Promise.all(
    [withBuild(fleet, RELEASE_DIST), fleet].map(async (build) => {
      const { tools } = await (await connect(build)).client.listTools();
      return Object.fromEntries(tools.map(({ name, inputSchema }) => [name, inputSchema]));
    }),
  );
  const withoutProse = (schema: object) =>
    schema && JSON.parse(JSON.stringify(schema, (key, value) => (key === 'description' ? undefined : value)));

  expect(Object.keys(released)).toHaveLength(7);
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

test('every tool gives its released fields', () =>
  compareBuilds(async (fleet, note) => {
    const [api, away] = await Promise.all([fleet.standIn('api', 'claude'), fleet.standIn('away', 'claude')]);
    await away.scroll();
    const { call } = await connectAs(fleet, 'me');
    async function run(tool: string, input = {}) {
      const { isError, data } = await call(tool, input);
      note(`${tool} ${JSON.stringify(input)}`, shapeOf({ isError, data }));
      return data;
    }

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
