import { describe, expect, test } from 'vitest';
import { lacksSshd, startHosts } from '../machines/sshd.ts';
import { withBuild } from '../rig/fleet.ts';
import { brief, receipt, receiptFrom, send } from '../rig/mail.ts';
import { RELEASE_DIST } from './build.ts';
import { startDeck } from './deck.ts';
import { followLines } from './lines.ts';

const CURRENT_DIST = process.env.READBACK_TEST_DIST;

describe.skipIf(lacksSshd).each([
  ['a new laptop and a released host', CURRENT_DIST, RELEASE_DIST],
  ['a released laptop and a new host', RELEASE_DIST, CURRENT_DIST],
])('%s', (_, laptopDist, hostDist) => {
  async function start() {
    const { here, there, relay, forwarded } = await startHosts({ hostDist, shared: true });
    const web = await there.standIn('web', 'claude', { reply: 'An answer from afar' });
    return { laptop: withBuild(here, laptopDist), host: withBuild(there, hostDist), web, relay, forwarded };
  }

  test('send, cancel, retry and deliver late, each message once', async () => {
    const { laptop, host, web, relay } = await start();
    const idle = () => host.readback(['wait', 'web']);
    const flags = ['--from', 'ops', '--if-busy', 'inbox', '--deadline', '2h', '--wait', '30s'];

    const sent = await send(laptop, 'build1:web', brief(40), ...flags);
    expect(sent).toMatchObject({ exitCode: 0, host: 'build1', evidence: { at: expect.any(Number) } });
    expect((await receipt(laptop, sent.id)).outcome).toBe(
      laptopDist === CURRENT_DIST ? 'unknown' : undefined,
    );
    expect((await host.readback(['log', '--json'])).json).toMatchObject([
      { from: expect.stringContaining('ops'), deadline: expect.any(Number) },
    ]);

    await idle();
    await web.scroll();
    const withdrawn = await send(laptop, 'build1:web', 'Withdrawn', '--no-type');
    expect(withdrawn).toMatchObject({ exitCode: 4, reason: 'no-type' });
    expect(await receiptFrom(laptop, ['cancel', withdrawn.id])).toMatchObject({
      exitCode: 0,
      status: 'cancelled',
    });
    expect((await host.readback(['inbox', '--json'])).json).toEqual([]);

    const retried = await send(laptop, 'build1:web', 'Retried');
    expect(retried).toMatchObject({ exitCode: 4, reason: 'scrolled' });
    await web.unscroll();
    expect(await receiptFrom(laptop, ['retry', retried.id])).toMatchObject({ exitCode: 0 });

    await idle();
    await web.scroll();
    const late = await send(laptop, 'build1:web', 'Late');
    expect(await receipt(laptop, late.id)).toMatchObject({ exitCode: 4, reason: 'scrolled' });
    relay.set('down');
    const cutOff = await send(laptop, 'build1:web', 'Cut off');
    expect(cutOff).toMatchObject({ exitCode: 4, reason: 'unreachable' });
    host.spawn(['courier']);
    await web.unscroll();
    await expect.poll(web.received).toContain('Late');
    relay.set('up');
    for (const { id } of [late, cutOff])
      expect(await receipt(laptop, id, '--wait', '30s')).toMatchObject({ exitCode: 0, status: 'delivered' });

    expect(web.received()).toEqual([brief(40), 'Retried', 'Late', 'Cut off']);
  });

  test('list, name, wait, peek, watch and forget', async () => {
    const { laptop, host, web, forwarded } = await start();
    const run = (...args: string[]) => laptop.readback([...args, '--json']);
    const gives = (exitCode: number, line: object) => ({ exitCode, json: [line] });
    const name = 'build1:shop';
    await send(host, 'web', 'A question');

    expect(await run('name', 'build1:web', 'shop')).toMatchObject(gives(0, { name }));
    expect(await run('wait', 'build1:sh*')).toMatchObject(gives(0, { name, reached: true }));
    expect(await run('ls')).toMatchObject(gives(0, { name, host: 'build1', kind: 'claude', state: 'idle' }));
    expect(await run('wait', name, '--for', 'busy', '--timeout', '1')).toMatchObject(
      gives(124, { reached: false }),
    );
    expect(await run('peek', name)).toMatchObject(
      gives(0, { screen: expect.stringContaining('A question') }),
    );
    expect(await run('peek', name, '--reply')).toMatchObject(
      gives(0, { reply: expect.stringContaining('from afar') }),
    );
    expect(await run('forget', name)).toMatchObject(gives(2, { error: 'not-exited' }));

    const watch = laptop.spawn(['ls', '--watch', '--json']);
    const lineThat = followLines(watch);
    await lineThat((agent) => agent.name === name && agent.state === 'idle');
    await web.draft('half a thought');
    expect(await lineThat(({ state }) => state === 'draft')).toMatchObject({ name, draft: 'half a thought' });
    watch.kill('SIGKILL');
    await expect.poll(forwarded).toEqual([]);

    const deck = await startDeck(laptop, 'deck');
    await deck.shows('An answer from afar');

    await web.exit();
    expect(await run('forget', name)).toMatchObject(gives(0, { name }));
  });
});

describe.skipIf(lacksSshd)('a released host', () => {
  test('is refused by name for what it cannot do, and its deliveries raise no alarm', async () => {
    const { here, there } = await startHosts({ hostDist: RELEASE_DIST, shared: true });
    const web = await there.standIn('web', 'claude');
    const { id } = await send(here, 'build1:web', 'Plain');

    for (const [feature, command, ...flags] of [
      ['--at', 'send', '--at', '1h'],
      ['--after', 'send', '--after', id],
      ['--due', 'send', '--due', '1h'],
      ['ask', 'ask'],
    ])
      expect(await receiptFrom(here, [command, 'build1:web', 'Refused', ...flags])).toMatchObject({
        exitCode: 2,
        error: 'host-too-old',
        detail: expect.stringContaining(`build1 is too old for ${feature}`),
      });

    expect((await here.readback(['log', '--json'])).json).toMatchObject([{ id, outcome: 'unknown' }]);
    expect((await here.readback(['alarms', '--json'])).json).toEqual([]);
    expect(web.received()).toEqual(['Plain']);
  });

  test('is refused by name for an action on a pane, and gets no key', async () => {
    const { here, there } = await startHosts({ hostDist: RELEASE_DIST, shared: true });
    const web = await there.standIn('web', 'claude');
    await web.openDialog();
    expect(await receiptFrom(here, ['choose', 'build1:web', '1'])).toMatchObject({
      exitCode: 2,
      error: 'host-too-old',
      detail: expect.stringContaining('build1 is too old for choose'),
    });
    expect(web.bytes()).toBe('');
  });

  test('is not sent at once what was planned while its link was down', async () => {
    const { here, there, relay } = await startHosts({ hostDist: RELEASE_DIST, shared: true });
    const web = await there.standIn('web', 'claude');
    relay.set('down');
    const { id } = await send(here, 'build1:web', 'Later', '--at', '1h');
    relay.set('up');

    for (const command of ['receipt', 'retry'])
      expect(await receiptFrom(here, [command, id])).toMatchObject({
        exitCode: 4,
        detail: expect.stringContaining('build1 is too old for --at'),
      });
    expect(web.bytes()).toBe('');
  });
});
