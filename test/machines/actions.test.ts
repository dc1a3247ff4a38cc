import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openApi } from '../../src/api/api.ts';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import { lacksSshd, startHosts } from './sshd.ts';

const clientPane = (fleet: Fleet) => fleet.tmux('list-clients', '-F', '#{pane_id}');

describe.skipIf(lacksSshd)("a host's pane", () => {
  test('is unscrolled, cleared, submitted, typed in and answered from here', async () => {
    const { here, there, relay } = await startHosts({ shared: true });
    const web = await there.standIn('web', 'claude');
    vi.stubEnv('READBACK_CONFIG', join(here.env.HOME, '.config/readback/config.toml'));
    const api = await openApi({ home: here.env.READBACK_HOME, socketPath: here.socket });
    onTestFinished(() => api.close().finally(vi.unstubAllEnvs));
    const [{ key }] = (await api.list()).agents;

    await web.copyMode();
    await api.unscroll(key);
    expect(await web.fact('pane_in_mode')).toBe('0');

    const draft = `it's $(half) a "line"`;
    await web.draft(draft);
    await expect(api.submitDraft(key, 'other words')).rejects.toMatchObject({
      code: 'draft-changed',
      exitCode: 2,
    });
    expect(web.bytes()).toBe('');
    await api.clearDraft(key, draft);
    await Promise.all([...'ship it'].map((bytes) => api.typeThrough(key, { bytes })));
    await web.shows('ship it');
    expect(await api.submitDraft(key, 'ship it')).toMatchObject({ status: 'delivered' });
    expect(web.received()).toEqual(['ship it']);

    await there.readback(['wait', 'web']);
    await web.openDialog('npm publish');
    const [{ dialog, task }] = (await api.list()).agents;
    expect({ subject: dialog.subject, task }).toEqual({
      subject: expect.stringContaining('npm publish'),
      task: 'ship it',
    });
    const typed = web.bytes();
    await expect(api.choose(key, { numbers: [1] }, 'another')).rejects.toMatchObject({
      code: 'dialog-changed',
      exitCode: 2,
    });
    const underAgent = ['bash', '-c', `exec -a claude bash -c '"$@"; cat' bash "$@"`, 'bash'];
    const command = [process.execPath, join(here.dist, 'readback.js'), 'choose', 'build1:web', '1'];
    await (await here.open('caller', [...underAgent, ...command])).shows('Only a person');
    expect(web.bytes()).toBe(typed);
    expect(await here.readback(['choose', 'build1:web', '1', '--json'])).toMatchObject({
      exitCode: 0,
      json: [{ agent: 'build1:web', effect: 'allow', dialog: dialog.id, closed: true }],
    });
    expect(web.bytes()).toBe(`${typed}\r`);

    expect((await here.readback(['report'])).stdout).toMatch(/build1:web.*npm publish/s);

    relay.cutAfter(200_000);
    await expect(api.typeThrough(key, { paste: 'x'.repeat(1_000_000) })).rejects.toMatchObject({
      code: 'link-lost',
      exitCode: 5,
    });
    await expect(api.unscroll(key)).rejects.toMatchObject({ code: 'unreachable' });
    expect(web.bytes()).toBe(`${typed}\r`);
  });

  test('is shown by g, from a pane and from a popup, and detaching leads back', async () => {
    const { here, there } = await startHosts({ shared: true });
    const web = await there.standIn("it's; $(web)", 'claude');
    const deck = [process.execPath, join(here.dist, 'readback.js')];
    await here.open('deck', deck);
    await here.tmux('bind-key', '-n', 'R', 'display-popup', '-E', '-w', '90%', '-h', '90%', deck.join(' '));
    // Keys that come within a millisecond of each other are a paste to tmux, and no prefix.
    for (const server of [here, there]) await server.tmux('set', '-g', 'assume-paste-time', '0');
    const desk = await startFleet();
    const terminal = await desk.open('terminal', [
      'env',
      '-u',
      'TMUX',
      'tmux',
      '-u',
      '-S',
      here.socket,
      'attach',
    ]);

    async function visit(wayBack: string, words: string) {
      await terminal.press('g');
      await expect.poll(() => clientPane(there)).toBe(web.pane);
      await terminal.shows(`: ${wayBack} leads back`);
      await terminal.type(words);
      await expect.poll(web.bytes).toContain(words);
      await terminal.press(...wayBack.split(' '));
      await terminal.shows(/1 agent/);
      expect(await clientPane(there)).toBe('');
    }
    await terminal.shows(/build1:it.*idle/);
    await visit('C-b C-b d', 'from a pane');
    await here.open('home', ['sh']);
    await here.tmux('switch-client', '-t', 'home');
    await expect.poll(terminal.screen).not.toContain('build1');
    await terminal.press('R');
    await terminal.shows(/build1:it.*draft/);
    await visit('C-b d', ', or a popup');
  });
});
