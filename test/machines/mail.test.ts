import { describe, expect, test } from 'vitest';
import { startConsumer } from '../library/consumer.ts';
import { connect } from '../mcp/client.ts';
import { recordsOf } from '../rig/ledger.ts';
import { lacksSshd, startHosts } from './sshd.ts';

async function start() {
  const hosts = await startHosts();
  const web = await hosts.there.standIn('web', 'claude');
  const run = async (...args: string[]) => (await hosts.here.readback(['--json', ...args])).json[0];
  return { ...hosts, web, run };
}

describe.skipIf(lacksSshd)('mail to a host', () => {
  test('a mixed list reaches each agent once, with its text and its sender as they were', async () => {
    const { here, web, run } = await start();
    const api = await here.standIn('api', 'claude');
    const input = `it's $(echo no) "é"\nsecond line`;
    const args = ['send', 'api,*:we*', '--json', '--from', "o'; $(x)", '--idempotency-key', 'k'];

    const { json, exitCode } = await here.readback(args, { input });
    expect(json).toMatchObject([
      { to: 'api', host: null, status: 'delivered' },
      { to: 'build1:web', host: 'build1', status: 'delivered', evidence: { kind: expect.any(String) } },
    ]);
    expect(exitCode).toBe(0);
    expect((await here.readback(args, { input })).json).toMatchObject([{ repeat: true }, { repeat: true }]);
    expect([api.received(), web.received()]).toEqual([[input], [input]]);
    expect(await run('read', json[1].id)).toMatchObject({ text: input });
    expect(await run('send', 'build1:nobody', 'x')).toMatchObject({ error: 'no-such-target' });
  });

  test('a link that drops after the text crossed is unconfirmed, and settled by its key', async () => {
    const { relay, web, run } = await start();
    await web.fault({ echoLag: 'held' });
    const sending = run('send', 'build1:web', 'once only');
    await expect.poll(web.received).toEqual(['once only']);
    relay.set('down');
    const { id, ...receipt } = await sending;
    expect(receipt).toMatchObject({ status: 'unconfirmed', reason: 'link-lost' });
    await web.catchUp();
    expect(await run('cancel', id)).toMatchObject({
      status: 'unconfirmed',
      detail: expect.stringContaining('not withdrawn'),
    });

    relay.set('up');
    expect(await run('retry', id)).toMatchObject({ id });
    expect(await run('receipt', id, '--wait', '30s')).toMatchObject({ status: 'delivered' });
    expect(web.received()).toEqual(['once only']);
  });

  test('half a text is never typed, and the whole one follows when the link returns', async () => {
    const { here, there, relay, run, forwarded } = await start();
    const input = 'a line of a long brief\n'.repeat(20_000).trim();
    relay.cutAfter(200_000);
    const [sent] = (await here.readback(['send', 'build1:web', '--json', '--no-type'], { input })).json;
    expect(sent).toMatchObject({ status: 'unconfirmed', reason: 'link-lost' });
    await expect.poll(forwarded).toEqual([]);
    expect((await there.readback(['log', '--json'])).json).toEqual([]);

    relay.set('up');
    expect(await run('inbox')).toMatchObject({ id: sent.id, status: 'inbox', reason: 'no-type' });
    const { json: copies } = await there.readback(['log', '--json']);
    expect(copies).toHaveLength(1);
    expect((await there.readback(['read', copies[0].id])).stdout).toBe(input);
  });

  test('with no link and no tmux here, the courier keeps it, raises its alarm, and skips what was cancelled', async () => {
    const { here, relay, web, run } = await start();
    await here.tmux('kill-server');
    relay.set('down');
    const withdrawn = await run('send', 'build1:web', 'never');
    expect(await run('cancel', withdrawn.id)).toMatchObject({ status: 'cancelled' });
    const env = { READBACK_COURIER: undefined };
    const [sent] = (
      await here.readback(['send', 'build1:web', 'later', '--json', '--deadline', '1ms'], { env })
    ).json;
    expect(sent).toMatchObject({ status: 'inbox', reason: 'unreachable', typed: false, courier: true });
    expect(await run('alarms')).toMatchObject({ id: sent.id, cause: 'deadline' });

    relay.set('up');
    const record = recordsOf(here);
    await expect.poll(() => record(sent.id).status).toBe('delivered');
    await expect.poll(here.couriers).toEqual([]);
    expect(await run('receipt', withdrawn.id)).toMatchObject({ status: 'cancelled' });
    expect(web.received()).toEqual(['later']);
  });

  test.each([
    ['with its key', ['--idempotency-key', 'k']],
    ['as a repeat', []],
  ])('mail to a host that was never reached is not doubled when it is sent again %s', async (_, flags) => {
    const { relay, web, run } = await start();
    relay.set('down');
    const { id } = await run('send', 'build1:web', 'once only', ...flags);
    relay.set('up');
    expect(await run('send', 'build1:web', 'once only', ...flags)).toMatchObject({ id, repeat: true });
    expect(await run('receipt', id, '--wait', '30s')).toMatchObject({ status: 'delivered' });
    expect(web.received()).toEqual(['once only']);
  });

  test('MCP and the library reach it too', async () => {
    const { here, web } = await start();
    const [{ call }, { evaluate }] = await Promise.all([connect(here), startConsumer(here)]);
    expect((await call('list_agents')).data.agents).toMatchObject([{ name: 'build1:web', state: 'idle' }]);
    expect((await call('send', { to: 'build1:web', text: 'by MCP' })).text).toMatch(
      /^Delivered to build1:web/,
    );
    expect((await call('wait', { agent: 'build1:web' })).data.reached).toBe(true);
    expect((await call('peek', { agent: 'build1:web' })).data.screen).toContain('by MCP');
    expect(await evaluate("return readback.send('build1:web', 'by the library')")).toMatchObject([
      { host: 'build1', status: 'delivered' },
    ]);
    expect(web.received()).toEqual(['by MCP', 'by the library']);
  });

  test('cancel and retry reach the host, also across an outage', async () => {
    const { there, relay, web, run } = await start();
    await web.openDialog();
    const { id, ...receipt } = await run('send', 'build1:web', 'held up');
    expect(receipt).toMatchObject({ status: 'inbox', reason: 'blocked' });
    relay.set('down');
    expect(await run('retry', id)).toMatchObject({ error: 'unreachable' });
    expect(await run('cancel', id)).toMatchObject({ status: 'inbox' });

    relay.set('up');
    expect(await run('receipt', id)).toMatchObject({ status: 'cancelled' });
    expect((await there.readback(['log', '--json'])).json).toMatchObject([{ status: 'cancelled' }]);
    await web.closeDialog();
    expect(await run('retry', id)).toMatchObject({ status: 'delivered' });
    expect(web.received()).toEqual(['held up']);
  });
});
