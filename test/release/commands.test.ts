import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { until } from '../rig/until.ts';
import { compareBuilds, runner } from './compare.ts';
import { followLines } from './lines.ts';
import { RELEASES, V0_1, V0_2 } from './releases.ts';
import { configure } from './setting.ts';
import { shapeOf } from './shape.ts';

const COMMANDS = new Map([
  [
    V0_1,
    'send ls explain name forget inbox log read receipt retry cancel wait peek doctor courier alarms ack mcp demo',
  ],
  [V0_2, 'ask reply report track untrack choose completion profile'],
]);

test.each(RELEASES)('help lists the commands that came with $version, with their flags', (release) =>
  compareBuilds(release, async (fleet, note) => {
    const commands = COMMANDS.get(release).split(' ');
    for (const args of [['--help'], ...commands.map((command) => ['help', command])]) {
      const { exitCode, stdout } = await fleet.readback(args);
      const flags = stdout.match(/(?<=^ {2}(-\w, )?)--?[\w-]+/gm) ?? [];
      expect(flags).toContain('--json');
      note(args.join(' '), { exitCode, ...Object.fromEntries(flags.map((flag) => [flag, true])) });
      if (args[1] !== 'log') continue;
      const choices = /--status.*?\(choices:(.*?)\)/s.exec(stdout)[1];
      note('the statuses', choices.match(/\w+/g).sort());
    }
    expect((await fleet.readback(['--version'])).stdout).toMatch(/^\d+\.\d+\.\d+\S*\n$/);
  }),
);

test('send, and the commands on a delivered message', () =>
  compareBuilds(V0_1, async (fleet, note) => {
    const run = runner(fleet, note);
    const [api] = await Promise.all([fleet.standIn('api', 'claude'), fleet.standIn('web', 'codex')]);
    await writeFile(join(fleet.dir, 'brief.md'), 'From a file\n');
    const keyed = ['send', 'api', 'With a key', '--idempotency-key', 'k1', '--from', 'ops', '--wait', '1m'];

    const [{ id }] = await run(0, keyed);
    await run(0, keyed);
    await run(2, keyed.with(2, 'Another text'));
    await run(0, ['wait', 'api']);
    await run(0, ['send', 'a*,web', '-f', 'brief.md', '--wait', '1m', '--deadline', '06:00']);
    await run(0, ['wait', 'api,web']);
    await run(0, ['send', 'api', '--wait', '1m'], '!from stdin');
    await run(0, ['receipt', id, '--wait', '1s']);
    await run(0, ['read', id]);
    await run(0, ['retry', id]);
    await run(2, ['cancel', id]);
    await run(0, ['log', '--key', 'k1', '--key', 'k2']);
    await run(0, ['log', '--to', 'api', '--from', 'ops', '--status', 'delivered', '--since', '1h']);
    await run(0, ['log', '-n', '1']);
    await run(0, ['log', '--limit', '2']);

    expect((await fleet.readback(['read', id])).stdout).toBe('With a key');
    expect(api.received()).toEqual(['With a key', 'From a file', 'Note: !from stdin']);
  }));

test('undelivered mail and its alarms', () =>
  compareBuilds(V0_1, async (fleet, note) => {
    const run = runner(fleet, note);
    const alarmFile = join(fleet.dir, 'alarm.json');
    await configure(fleet, `notify = []\non_alarm = "cat >> '${alarmFile}'"`);
    const [away, busy] = await Promise.all([
      fleet.standIn('away', 'claude'),
      fleet.standIn('busy', 'claude'),
      fleet.standIn('lossy', 'claude', { faults: { dropSubmitted: 1 } }),
    ]);
    await Promise.all([away.scroll(), busy.holdTurn()]);

    const [{ id }] = await run(4, ['send', 'away', '--deadline', '1s', '--', '--held up']);
    await until('the alarm', async () => (await fleet.readback(['alarms', '--json'])).json.length);
    await run(0, ['alarms']);
    const hookInput = await until('on_alarm', () => readFile(alarmFile, 'utf8').catch(() => ''));
    note('on_alarm', shapeOf(JSON.parse(hookInput)));
    await run(0, ['ack', id]);
    await run(0, ['ack']);
    await run(4, ['receipt', id]);
    await run(4, ['retry', id]);
    await run(0, ['cancel', id]);
    await run(6, ['receipt', id]);
    await run(3, ['send', 'busy', 'Queued', '--if-busy', 'queue']);
    await run(4, ['send', 'busy', 'Not queued', '--if-busy', 'inbox']);
    await run(4, ['send', 'away', '/compact', '--slash']);
    await run(4, ['send', 'away', 'Only pointed to', '--no-type']);
    await run(5, ['send', 'lossy', 'Lost']);
    await run(0, ['inbox']);
    await run(0, ['inbox', 'busy']);
  }));

test('the commands on agents', () =>
  compareBuilds(V0_1, async (fleet, note) => {
    const run = runner(fleet, note);
    const [idle, busy, draft, scrolled, blocked, exited] = await Promise.all(
      ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => fleet.standIn(name, 'claude')),
    );
    await fleet.open('g', ['sh']);
    await fleet.readback(['ls']);
    await Promise.all([
      busy.holdTurn(),
      draft.draft('half'),
      scrolled.scroll(),
      blocked.openDialog(),
      exited.exit(),
    ]);

    const listed = await run(0, ['ls']);
    expect(listed.map(({ state }) => state).join()).toBe('idle,busy,draft,scrolled,blocked,exited');
    await run(0, ['ls', '--all', '--local', '-L', 'default']);
    await run(0, ['ls', '--summary', '-S', fleet.socket]);
    await run(0, ['explain', 'e', '--save', 'frame.json']);
    await run(0, ['explain', '--frame', 'frame.json']);
    await run(0, ['wait', 'b', '--for', 'idle,busy,draft,scrolled,blocked,starting,exited,unknown']);
    await run(124, ['wait', 'b', '--timeout', '1']);
    await run(1, ['wait', 'f']);
    await run(1, ['peek', 'a', '--reply']);
    await idle.say('A question', 'user');
    await idle.say('An answer');
    await run(0, ['peek', 'a']);
    await run(0, ['peek', 'a', '--reply']);
    await run(0, ['name', idle.pane, 'api']);
    await run(2, ['name', 'b', 'api']);
    await run(2, ['name', 'b', 'no,commas']);
    await run(2, ['peek', 'nobody']);
    await run(2, ['forget', 'b']);
    await run(2, ['explain', 'f', '--save', 'frame.json']);
    await run(0, ['forget', 'f']);
  }));

test('doctor', () =>
  compareBuilds(V0_1, async (fleet, note) => {
    await fleet.standIn('api', 'claude');
    const { exitCode, json } = await fleet.readback(['doctor', '--json']);
    for (const { status } of json) expect(['ok', 'warning', 'broken']).toContain(status);
    const checks = json.map(({ check, status: _, ...rest }) => [check, shapeOf(rest)]);
    note('doctor', { exitCode, ...Object.fromEntries(checks) });
    await configure(fleet, 'no_such_setting = 1');
    expect((await fleet.readback(['doctor'])).exitCode).toBe(1);
  }));

test('errors', () =>
  compareBuilds(V0_1, async (fleet, note) => {
    const run = runner(fleet, note);
    await fleet.standIn('api', 'claude');

    await run(2, []);
    await run(2, ['no-such-command']);
    await run(2, ['ls', '--no-such-flag']);
    await run(2, ['wait', 'api', '--for', 'asleep']);
    await run(2, ['log', '--status', 'sent']);
    await run(2, ['send', 'nobody', 'Hello']);
    await run(2, ['send', 'api', 'Hello', '-S', join(fleet.dir, 'no-socket')]);
    await run(2, ['send', 'api'], '');
    await run(2, ['send', 'api'], 'x'.repeat(1024 * 1024 + 1));
    await run(2, ['send', 'api'], Uint8Array.of(0x7f, 0x45, 0x4c, 0x46, 2, 1, 1, 0, 0, 0, 0, 0));
    await run(2, ['send', 'api'], Buffer.from('Un café très serré', 'latin1'));
    await run(2, ['send', 'api', '--file', 'missing.md']);
    await run(2, ['explain', '--frame', '-'], '{}');
    await run(2, ['receipt', 'zzzzzz']);

    const damaged = join(fleet.dir, 'damaged');
    await mkdir(damaged);
    await writeFile(join(damaged, 'ledger.db'), 'This is no database. '.repeat(50));
    for (const env of [{ READBACK_HOME: damaged }, { PATH: damaged }]) {
      const { exitCode, json } = await fleet.readback(['ls', '--json'], { env });
      expect(exitCode).toBe(1);
      note(`ls with a bad ${Object.keys(env)}`, json.map(shapeOf));
    }
    await configure(fleet, 'no_such_setting = 1');
    await run(2, ['ls']);
  }));

test('the commands that go on running', () =>
  compareBuilds(V0_1, async (fleet, note) => {
    const run = runner(fleet, note);
    await fleet.standIn('api', 'claude');

    const watch = fleet.spawn(['ls', '--watch', '--json']);
    note('ls --watch', shapeOf(await followLines(watch)(({ name }) => name)));
    watch.kill();
    await watch;

    await run(1, ['courier', '--status']);
    const courier = fleet.spawn(['courier', '--json']);
    note('courier', shapeOf(await followLines(courier)(Boolean)));
    await until('a courier', async () => (await fleet.readback(['courier', '--status'])).exitCode === 0);
    expect(await run(0, ['courier', '--status'])).toMatchObject([{ pid: courier.pid }]);
  }));
