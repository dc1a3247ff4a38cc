import { cpSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { printJson } from '../../src/cli/output.ts';
import { startFleet } from '../rig/fleet.ts';
import { receipt, receiptFrom, runAsPrinted, send } from '../rig/mail.ts';

describe('bad input exits 2, names the cause, and types nothing', () => {
  test('for each kind of it', async () => {
    const fleet = await startFleet();
    await fleet.standIn('web-10', 'claude');
    const [first, second] = [await fleet.standIn('pair', 'claude'), await fleet.standIn('other', 'codex')];
    await fleet.tmux('join-pane', '-s', second.pane, '-t', first.pane);
    const writes = await fleet.countWrites();

    for (const [args, error, says] of [
      [['send', 'web-1', 'hi'], 'no-such-target', 'nearest names are: web-10'],
      [['send', 'web-10,nobody', 'hi'], 'no-such-target', '"nobody"'],
      [['send', 'db-*', 'hi'], 'no-such-target', '"db-*"'],
      [['send', 'pair', 'hi'], 'ambiguous-target', `pair${first.pane}`],
      [['send', 'web-10', ' \n'], 'empty-text', 'empty'],
      [['send', 'web-10', '-f', 'no-such.md'], 'bad-file', 'no-such.md'],
      [['send', 'web-10', 'hi', '--wait', '5 mintues'], 'usage', 'such as 30s'],
      [['send', 'web-10', 'two', 'words'], 'usage', 'too many arguments'],
      [['-S', '', 'send', 'web-10', 'hi'], 'usage', 'cannot be empty'],
      ...[
        ['send', 'a', 'hi'],
        ['wait', 'a'],
        ['peek', 'a'],
        ['explain', 'a'],
        ['forget', 'a'],
        ['inbox', 'a'],
      ].map((args) => [['-L', 'nothing-here', ...args], 'no-server', 'readback demo']),
      [['log', '--to', 'wbe-10'], 'no-such-target', 'web-10'],
      [['help', 'sned'], 'usage', 'no such command'],
      [['sned'], 'usage', 'no command "sned"'],
      [['read', 'zzzzzz'], 'no-such-message', 'zzzzzz'],
      [['inbox', 'wbe-10'], 'no-such-target', 'web-10'],
      [['name', first.pane, 'a,b'], 'bad-name', 'letters'],
      [['name', first.pane, 'web-10'], 'name-taken', 'already'],
    ]) {
      const { exitCode, json, stderr } = await fleet.readback([...args, '--json']);
      expect({ args, exitCode, json }).toEqual({
        args,
        exitCode: 2,
        json: [{ error, detail: expect.stringContaining(says) }],
      });
      expect(stderr).not.toMatch(/\n\s+at /);
    }
    expect(await writes()).toBe(0);
    expect((await fleet.readback(['log', '--json'])).json).toEqual([]);
  });
});

test('without tmux it says how to install it, and without a server what to do next', async () => {
  const fleet = await startFleet();
  const missing = await fleet.readback(['ls'], { env: { PATH: fleet.env.HOME } });
  expect(missing).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('apt install tmux') });
  const serverless = await fleet.readback(['-L', 'nothing-here', 'ls']);
  expect(serverless).toMatchObject({
    exitCode: 0,
    stdout: '',
    stderr: expect.stringContaining('readback demo'),
  });
});

test('ls finds agents by their processes, and --all adds the other panes', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'cursor', { shell: true });
  await fleet.open('claude', ['sleep', '600']);
  await agent.draft('half a line');

  const listed = {
    name: 'api',
    pane: agent.pane,
    kind: 'cursor',
    state: 'draft',
    draft: 'half a line',
    queued: false,
  };
  expect((await fleet.readback(['ls', '--json'])).json).toMatchObject([listed]);
  expect((await fleet.readback(['ls', '--all', '--json'])).json).toMatchObject([listed, { kind: null }]);
  await expect
    .poll(async () => (await fleet.readback(['ls'])).stdout, { interval: 1000 })
    .toContain('draft stuck');
});

test('ls --watch prints each agent, then each change', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude');
  const watching = fleet.spawn(['ls', '--watch', '--json']);
  let output = '';
  watching.stdout.on('data', (chunk) => {
    output += chunk;
  });
  const states = () =>
    output
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line).state);

  await expect.poll(states).toEqual(['idle']);
  await agent.openDialog();
  await expect.poll(states).toEqual(['idle', 'blocked']);
  await agent.exit();
  await expect.poll(() => states().at(-1)).toBe('exited');
  watching.kill('SIGTERM');
  expect((await watching).exitCode).toBe(0);
});

test('explain names its rule, and gives the same answer for the frame that it saved', async () => {
  const fleet = await startFleet();
  await (await fleet.standIn('api', 'codex')).copyMode();
  const verdict = { kind: 'codex', state: 'scrolled', rule: 'copy-mode' };
  expect((await fleet.readback(['explain', 'api', '--save', 'f.json', '--json'])).json).toMatchObject([
    verdict,
  ]);
  expect((await fleet.readback(['explain', '--frame', 'f.json', '--json'])).json).toMatchObject([verdict]);
});

test('a text that starts like a flag is sent as text, and one that is a flag never exits 0', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude');
  const texts = ['- first item', '--timeout=5 is too low'];
  for (const text of texts) await fleet.readback(['send', '--from', '- x', 'api', text, '--wait', '20s']);
  for (const flag of ['-h', '--version'])
    expect((await fleet.readback(['send', 'api', flag])).exitCode).toBe(2);
  expect((await fleet.readback(['send', '--help'])).exitCode).toBe(0);
  expect(agent.received()).toEqual(texts);
});

test.each(['', '--json'])('read %s gives no code to a reader that left before the end', async (flag) => {
  const fleet = await startFleet();
  await fleet.standIn('api', 'claude');
  const { readCommand } = await send(fleet, 'api', 'a line of the brief\n'.repeat(30_000), '--no-type');
  expect((await runAsPrinted(fleet, `${readCommand} ${flag} | head -c 9`)).stderr).not.toContain('rb-');
  expect((await runAsPrinted(fleet, `${readCommand} ${flag} | wc -c`)).stderr).toContain('Code rb-');
});

test('a list of any length is printed', async () => {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  printJson(Array(200_000).fill({}));
  expect(write.mock.calls[0][0]).toHaveLength(600_000);
});

test('a name, a pane id and a session all reach the agent', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('work', 'claude');
  expect((await fleet.readback(['name', agent.pane, 'docs'])).exitCode).toBe(0);
  for (const target of ['docs', agent.pane, 'work']) {
    expect(await send(fleet, target, `to ${target}`, '--wait', '20s')).toMatchObject({
      exitCode: 0,
      to: 'docs',
    });
  }
  expect(agent.received()).toEqual(['to docs', `to ${agent.pane}`, 'to work']);
});

test('inbox, log, read, cancel and retry work on one ledger', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude');
  await agent.scroll();
  writeFileSync(join(fleet.dir, 'brief.md'), 'from a file\n');
  const kept = await receiptFrom(fleet, ['send', 'api', '-f', 'brief.md', '--from', 'night-shift']);
  const dropped = await send(fleet, 'api', 'never mind');
  const ids = async (...args) => (await fleet.readback([...args, '--json'])).json.map(({ id }) => id);
  expect(await ids('inbox', 'api')).toEqual([kept.id, dropped.id]);

  const read = await fleet.readback(['read', kept.id]);
  expect(read).toMatchObject({
    exitCode: 0,
    stdout: 'from a file',
    stderr: expect.stringContaining('night-shift'),
  });
  expect(await receipt(fleet, kept.id)).toMatchObject({ exitCode: 4, evidence: null });

  expect((await fleet.readback(['cancel', dropped.id])).exitCode).toBe(0);
  expect(await receipt(fleet, dropped.id)).toMatchObject({ exitCode: 6, status: 'cancelled' });
  await agent.unscroll();
  for (const _ of ['first', 'again'])
    expect(await receiptFrom(fleet, ['retry', kept.id])).toMatchObject({ exitCode: 0 });
  expect(agent.received()).toEqual(['from a file']);

  expect(await ids('inbox')).toEqual([]);
  expect(await ids('log')).toEqual([kept.id, dropped.id]);
  expect(await ids('log', '--status', 'cancelled', '--since', '1h')).toEqual([dropped.id]);
  for (const target of ['a*', agent.pane])
    expect(await ids('log', '--to', target, '-n', '1')).toEqual([dropped.id]);
  expect(await ids('log', '--from', 'night-shift')).toEqual([kept.id]);
  const { timeline } = await receipt(fleet, kept.id);
  // A slow disk can make a look too old to paste on, and the step is then taken again.
  // Its turn may or may not have ended by now.
  const optional = ['held back', 'answered'];
  expect([...new Set(timeline.map(({ kind }) => kind))].filter((kind) => !optional.includes(kind))).toEqual([
    'recorded',
    'inbox',
    'sending',
    'typing',
    'pressing',
    'delivered',
  ]);
  expect(statSync(fleet.env.READBACK_HOME).mode & 0o777).toBe(0o700);
});

test('the read command is a bare `readback` where both sides would find this ledger with it', async () => {
  const fleet = await startFleet();
  const bin = fleet.env.HOME;
  symlinkSync(join(fleet.dist, 'readback.js'), join(bin, 'readback'));
  const env = { PATH: `${bin}:${fleet.env.PATH}` };
  await (await fleet.standIn('without', 'claude')).scroll();
  const agent = await fleet.standIn('with', 'claude', { shell: true });
  await agent.exit();
  await agent.shows(/^\$\s*$/m);
  await agent.type(`PATH=${env.PATH}\r`);
  await agent.start();
  await agent.scroll();

  const { json } = await fleet.readback(['send', 'with,without', 'hello', '--json'], { env });
  expect(json.map(({ readCommand }) => readCommand)).toEqual([
    `readback read ${json[0].id}`,
    `${fleet.env.READBACK_HOME}/readback read ${json[1].id}`,
  ]);
});

test('send loads neither Ink nor any library that only other commands use', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude');
  const dist = `${fleet.dist}-send-only`;
  onTestFinished(() => rmSync(dist, { recursive: true }));
  for (const file of ['readback.js', 'cli.cjs', 'package.json'])
    cpSync(join(fleet.dist, file), join(dist, file));

  await execa(process.execPath, [join(dist, 'readback.js'), 'send', 'api', 'hello'], {
    env: fleet.env,
    extendEnv: false,
  });
  expect(agent.received()).toEqual(['hello']);
  expect(readFileSync(join(dist, 'cli.cjs'), 'utf8')).not.toMatch(/react\.transitional\.element|yoga/i);
});
