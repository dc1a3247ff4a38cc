import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prepareStandIn } from '../../src/demo/stand-in/setup.ts';
import { lacksSshd, startHosts } from '../machines/sshd.ts';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';
import { PROFILES } from '../rig/profiles.ts';
import { FILES } from '../stand-in/protocol.ts';

/** A stand-in in a second tmux server, and a shell in the fleet that attaches to it. */
async function startNested(fleet: Fleet, kind: 'cursor' | 'codex') {
  const { folder, argv } = await prepareStandIn(fleet.dir, { id: 'far', kind, options: {} });
  const inner = await startFleet();
  await inner.open('work', argv, { cwd: folder });
  await inner.tmux('set-option', '-g', 'status', 'on');
  const pane = await fleet.open('far', ['PS1=$ ', 'sh', '-i']);
  const attach = async () => {
    await pane.shows(/^\$\s*$/m);
    await pane.type(`TMUX= tmux -u -S ${inner.socket} attach\r`);
    await pane.shows('[work]');
    await pane.shows(/[→›]/);
  };
  const received = () =>
    readFileSync(join(folder, FILES.log), 'utf8')
      .split('\n')
      .flatMap((line) => (line && JSON.parse(line).event === 'submitted' ? JSON.parse(line).text : []));
  return { ...pane, attach, detach: () => inner.tmux('detach-client', '-s', 'work'), received };
}

const jsonOf =
  (fleet: Fleet) =>
  async (...args: string[]) => {
    const { exitCode, json } = await fleet.readback([...args, '--json']);
    return { exitCode, ...json[0] };
  };

test('a tracking lasts until its wrapper ends or untrack, and a running watch follows it', async () => {
  const fleet = await startFleet();
  const json = jsonOf(fleet);
  const [far] = await Promise.all([startNested(fleet, 'cursor'), fleet.standIn('near', 'claude')]);
  const refusal = (error: string) => ({ exitCode: 2, error });
  expect(await json('track', 'far', '--as', 'cursor')).toMatchObject(refusal('no-wrapper'));
  expect(await json('track', 'near', '--as', 'cursor')).toMatchObject(refusal('has-agent'));
  expect(await json('track', 'far', '--as', 'cursed')).toMatchObject(refusal('no-such-kind'));
  expect(await json('untrack', 'near')).toMatchObject(refusal('not-tracked'));
  expect(await json('untrack', 'far')).toMatchObject(refusal('not-tracked'));
  for (const target of ['far', far.pane, 'far:0'])
    expect(await json('send', target, 'hello')).toMatchObject({
      ...refusal('no-such-target'),
      detail: expect.stringMatching(/track %\d+ --as.*explain %\d+ --save.*profile/),
    });

  let watched = '';
  fleet.spawn(['ls', '--watch']).stdout.on('data', (chunk) => {
    watched += chunk;
  });
  await far.attach();
  await expect.poll(() => watched).toContain('near');
  const completed = async (line: string) =>
    (await fleet.readback(['completion', 'fish', '--line', line])).stdout;
  expect(await completed('readback track ')).toContain(`${far.pane}\tfar:`);
  expect(await completed('readback track %1 --as cu')).toContain('cursor');
  expect(await json('track', 'far', '--as', 'cursor')).toMatchObject({ name: 'far', state: 'idle' });
  await expect.poll(() => watched).toMatch(/far .*cursor/);
  expect(await send(fleet, 'far', 'one\ntwo')).toMatchObject({ status: 'delivered' });
  expect(await json('send', 'far', 'read me', '--no-type')).toMatchObject(refusal('cannot-read'));

  expect(await json('untrack', 'far')).toMatchObject({ exitCode: 0, kind: 'cursor' });
  expect(await json('send', 'far', 'after untrack')).toMatchObject({ exitCode: expect.toBeOneOf([2, 4]) });
  await json('track', 'far', '--as', 'cursor');
  await far.detach();
  await far.attach();
  expect(await send(fleet, 'far', 'a new client')).toMatchObject({ status: 'inbox', reason: 'exited' });
  expect(far.received()).toEqual(['one\ntwo']);
});

test('the deck tracks a pane, and untracks it', async () => {
  const fleet = await startFleet();
  const far = await startNested(fleet, 'codex');
  await far.attach();
  const deck = await fleet.open('deck', [process.execPath, join(fleet.dist, 'readback.js')]);
  await deck.shows('No agents yet');
  await deck.type('T');
  await deck.shows(new RegExp(`▸ ${far.pane} .*tmux`));
  await deck.press('Enter');
  await deck.shows('▸ claude');
  await deck.press(...Array(PROFILES.findIndex(({ kind }) => kind === 'codex')).fill('Down'));
  await deck.shows('▸ codex');
  await deck.press('Enter');
  await deck.shows(/far +codex +idle/);
  expect(await send(fleet, 'far', 'hello')).toMatchObject({ status: 'delivered' });
  expect(far.received()).toEqual(['hello']);
  await deck.type('T');
  await deck.shows('tracked as codex');
  await deck.press('Enter');
  await deck.shows('▸ stop tracking');
  await deck.press('Enter');
  await deck.shows('far is no longer tracked');
  expect(await fleet.tmux('show-options', '-p', '-t', far.pane)).toBe('');
});

test.skipIf(lacksSshd)("a host's pane is tracked from here", async () => {
  const { here, there } = await startHosts({ shared: true });
  const json = jsonOf(here);
  const far = await startNested(there, 'codex');
  await far.attach();
  expect(await json('track')).toMatchObject({ target: `build1:${far.pane}`, trackedAs: null });
  expect(await json('track', 'build1:far', '--as', 'nope')).toMatchObject({
    exitCode: 2,
    error: 'no-such-kind',
  });
  expect(await json('track', `build1:${far.pane}`, '--as', 'codex')).toMatchObject({ name: 'build1:far' });
  expect(await send(here, 'build1:far', 'hello')).toMatchObject({ status: 'delivered' });
  expect(far.received()).toEqual(['hello']);
  expect(await json('untrack', 'build1:far')).toMatchObject({ exitCode: 0 });
  expect(await json('ls')).toEqual({ exitCode: 0 });
});
