import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { openDeck } from '../deck/driver.ts';
import { lacksSshd, startHosts } from './sshd.ts';

describe.skipIf(lacksSshd)('the agents of a host', () => {
  test('are listed, named, awaited and peeked at, and stay listed while it is down', async () => {
    const { here, there, relay } = await startHosts();
    const web = await there.standIn('web', 'claude');
    const run = async (...args: string[]) => (await here.readback(['--json', ...args])).json;
    await web.say('a word from afar');

    expect(await run('name', 'build1:web', 'shop')).toMatchObject([{ name: 'build1:shop' }]);
    expect(await run('ls')).toMatchObject([{ name: 'build1:shop', host: 'build1', state: 'idle' }]);
    expect(relay.connections()).toBe(2);
    expect(await run('wait', 'build1:sh*')).toMatchObject([{ name: 'build1:shop', reached: true }]);
    expect(await run('peek', 'build1:shop')).toMatchObject([
      { screen: expect.stringContaining('from afar') },
    ]);
    expect(await run('forget', 'build1:shop')).toMatchObject([{ error: 'not-exited' }]);

    relay.set('down');
    expect(await run('ls')).toMatchObject([
      { name: 'build1:shop', state: 'unknown', unreachable: expect.any(String) },
    ]);
    expect((await here.readback(['ls', '--summary'])).stdout).toBe('1 agent · 1 unreachable\n');
  });

  test('a silent host holds up no local send, and ls only until its timeout', async () => {
    const { here, relay } = await startHosts({ connectTimeout: '1s' });
    const api = await here.standIn('api', 'claude');
    await here.tmux('rename-window', '-t', api.pane, 'build1:api');
    relay.set('silent');

    for (const target of ['*', 'build1:api'])
      expect((await here.readback(['send', target, 'hi'])).exitCode).toBe(0);
    expect(api.received()).toEqual(['hi', 'hi']);
    expect(relay.connections()).toBe(0);
    expect((await here.readback(['ls'])).stdout).toMatch(/api .*\n.*build1: +host +unreachable +\d+s/);
    expect((await here.readback(['send', '*:web', 'hi'])).exitCode).toBe(2);
  });

  test('a shared connection carries every command, and a watch that is killed ends on the host too', async () => {
    const { here, there, relay, forwarded } = await startHosts({ shared: true });
    const web = await there.standIn('web', 'claude');
    expect((await here.readback(['send', 'build1:web', 'shared'])).exitCode).toBe(0);
    expect(web.received()).toEqual(['shared']);

    const watch = here.spawn(['ls', '--watch', '--json']);
    const [printed] = await once(watch.stdout, 'data');
    expect(String(printed)).toContain('"name":"build1:web"');
    expect(relay.connections()).toBe(1);
    watch.kill('SIGKILL');
    await expect.poll(forwarded).toEqual([]);
  });

  test('the deck shows, sends, reconnects, and takes its link with it', async () => {
    const { here, there, relay, forwarded } = await startHosts();
    const web = await there.standIn('web', 'claude');
    await web.say('a word from afar');
    const deck = await openDeck(here);
    await deck.shows(/build1:web.*idle/);
    await deck.shows('a word from afar');

    relay.set('down');
    await deck.shows(/build1:web.*unreachable/);
    await deck.send('from the deck');
    await deck.shows(/build1:web +inbox/);
    relay.set('up');
    await deck.shows(/build1:web +delivered/);
    await deck.shows(/build1:web.*idle/);
    expect(web.received()).toEqual(['from the deck']);

    await deck.press('q');
    await expect.poll(forwarded).toEqual([]);
  });
});
