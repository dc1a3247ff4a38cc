import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openApi } from '../../src/api/api.ts';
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

  test('are explained, and listed with its other panes', async () => {
    const { here, there } = await startHosts({ shared: true });
    const [web, shell] = await Promise.all([there.standIn('web', 'claude'), there.open('plain', ['cat'])]);
    const run = async (...args: string[]) => (await here.readback(['--json', ...args])).json;
    const file = join(here.dir, 'frame.json');
    await web.say('a word from afar');

    const [{ rule, matches }] = (await there.readback(['explain', 'web', '--json'])).json;
    expect(await run('explain', 'build1:web', '--save', file)).toMatchObject([
      { name: 'build1:web', host: 'build1', state: 'idle', rule, matches },
    ]);
    expect(JSON.parse(readFileSync(file, 'utf8')).ansi).toContain('a word from afar');
    expect(await run('explain', '--frame', file)).toMatchObject([{ kind: 'claude', state: 'idle', rule }]);
    expect(await run('explain', `build1:${shell.pane}`)).toMatchObject([{ pane: shell.pane, kind: null }]);
    expect(await run('explain', 'build1:plain', '--as', 'codex')).toMatchObject([{ kind: 'codex' }]);
    expect(await run('explain', 'build1:web', '--as', 'nope')).toMatchObject([{ error: 'no-such-kind' }]);

    expect(await run('ls', '--all')).toContainEqual(
      expect.objectContaining({ name: `build1:plain${shell.pane}`, host: 'build1', kind: null }),
    );
    expect((await here.readback(['ls', '--all'])).stdout).toMatch(/build1:plain +%\d+ +cat +no agent/);
  });

  test('show every turn of their transcripts, for the conversation view', async () => {
    const { here, there } = await startHosts({ shared: true });
    const web = await there.standIn('web', 'claude');
    const root = join(there.env.HOME, '.claude');
    for (const folder of ['sessions', 'projects/-shop']) mkdirSync(join(root, folder), { recursive: true });
    writeFileSync(join(root, `sessions/${web.pid()}.json`), JSON.stringify({ sessionId: 's', cwd: '/shop' }));
    const records = ['First question', 'First\x1b[2J answer', 'Second question', 'Second answer'].map(
      (content, index) =>
        JSON.stringify({
          type: index % 2 ? 'assistant' : 'user',
          timestamp: new Date(),
          message: { content, stop_reason: index % 2 ? 'end_turn' : undefined },
        }),
    );
    writeFileSync(join(root, 'projects/-shop/s.jsonl'), `${records.join('\n')}\n`);
    vi.stubEnv('READBACK_CONFIG', join(here.env.HOME, '.config/readback/config.toml'));
    const api = await openApi({ home: here.env.READBACK_HOME, socketPath: here.socket });
    onTestFinished(() => api.close().finally(vi.unstubAllEnvs));

    expect(await api.recentTurns((await api.list()).agents[0])).toMatchObject([
      { text: 'First question', answer: { text: 'First answer' } },
      { text: 'Second question', answer: { text: 'Second answer' } },
    ]);
    const deck = await openDeck(here);
    await deck.shows(/build1:web.*idle/);
    await deck.press('v');
    await deck.shows(/Conversation with build1:web.*First question.*First answer.*Second question/s);
  });

  test('a wait that is killed ends on the host too', async () => {
    const { here, there, forwarded } = await startHosts({ shared: true });
    await there.standIn('web', 'claude');
    const waiting = here.spawn(['wait', 'build1:web', '--for', 'exited']);
    // The same wait with a limit outlasts the start of the first, and leaves only that on the host.
    const timedOut = await here.readback(['wait', 'build1:web', '--for', 'exited', '--timeout', '3s']);
    expect(timedOut.exitCode).toBe(124);
    await expect.poll(forwarded).not.toEqual([]);
    waiting.kill('SIGKILL');
    await expect.poll(forwarded).toEqual([]);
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
