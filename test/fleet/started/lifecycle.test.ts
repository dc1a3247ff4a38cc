import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { shellQuote } from '../../../src/system/text.ts';
import { lacksSshd, startHosts } from '../../machines/sshd.ts';
import { type Fleet, startFleet } from '../../rig/fleet.ts';

const WITH_COURIER = { env: { READBACK_COURIER: undefined } };
const AWKWARD = `it's "a.b:c" #{pane_id} #(touch pwned) $HOME \\;`;

const run = (fleet: Fleet, ...args: string[]) => fleet.readback(['--json', ...args]);
const listed = async (fleet: Fleet) => (await run(fleet, 'ls')).json;

test('mail waits for a started agent, and for its restart in the same session', async () => {
  const fleet = await startFleet();
  const agent = fleet.unstartedStandIn('claude', { turns: [] });
  const gate = join(fleet.dir, 'gate');
  await execa('mkfifo', [gate]);
  const script = join(fleet.dir, 'run.sh');
  writeFileSync(script, `read go < ${gate}; exec ${agent.argv.map(shellQuote).join(' ')} "$@"`);
  const starting = run(fleet, 'start', 'api', '--', 'sh', script, '--verbose', 'the first prompt');
  await expect.poll(() => listed(fleet)).toMatchObject([{ name: 'api', state: 'starting' }]);

  const early = await fleet.readback(['send', 'api', 'touch early', '--json'], WITH_COURIER);
  expect(early.json).toMatchObject([{ status: 'inbox', reason: 'starting' }]);
  expect(await run(fleet, 'start', 'api', '--', 'true')).toMatchObject({ exitCode: 2 });
  const waiting = run(fleet, 'wait', 'api');
  writeFileSync(gate, '\n');
  expect(await starting).toMatchObject({ exitCode: 0, json: [{ kind: 'claude', state: 'idle' }] });
  expect(await waiting).toMatchObject({ exitCode: 0 });
  expect(agent.received()).toEqual(['touch early']);

  process.kill(agent.pid(), 'SIGKILL');
  await expect.poll(() => listed(fleet)).toMatchObject([{ state: 'exited', ended: 'crashed' }]);
  await fleet.readback(['send', 'api', 'later'], WITH_COURIER);
  const restarting = run(fleet, 'restart', '--all');
  await execa('sh', ['-c', `echo > ${gate}`]);
  const [{ text: session }] = agent.events('session');
  expect((await restarting).json).toMatchObject([{ name: 'api', resumed: session }]);
  await expect.poll(agent.received).toEqual(['touch early', 'later']);
  const argv = await execa('ps', ['-o', 'args=', '-ww', '-p', String(agent.pid())]);
  expect(argv.stdout).toBe([...agent.argv, '--verbose', '--resume', session].join(' '));
});

test.for(['bash', 'zsh', 'fish'])(
  'a name, folder and arguments stay text under %s',
  async (name, { skip }) => {
    const shell = await execa('sh', ['-c', `command -v ${name}`], { reject: false });
    skip(shell.failed);
    const fleet = await startFleet();
    await fleet.tmux('set-option', '-g', 'default-shell', shell.stdout);
    writeFileSync(join(fleet.env.HOME, '.zshrc'), '');
    // Otherwise fish starts to make completions from every manual page.
    mkdirSync(join(fleet.env.HOME, '.local/share/fish/generated_completions'), { recursive: true });
    const cwd = join(fleet.dir, `#[x] ${AWKWARD}`);
    mkdirSync(cwd);
    const script = 'printf "%s\\n" "$PWD" "$@" > ../got; echo no such flag; exit 7';
    const words = [AWKWARD, '', '=ls', '%self', '!!', '~', ';'];

    const { exitCode, stderr } = await run(
      fleet,
      'start',
      AWKWARD,
      '--cwd',
      cwd,
      '--',
      'sh',
      '-c',
      script,
      'sh',
      ...words,
    );

    expect(readFileSync(join(fleet.dir, 'got'), 'utf8')).toBe([cwd, ...words, ''].join('\n'));
    expect({ exitCode, stderr }).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/status 7.*no such flag/s),
    });
    expect(await listed(fleet)).toEqual([]);
  },
);

test('a worktree is made once, a dialog is exit 3, and stop leaves the worktree', async () => {
  const fleet = await startFleet();
  const repository = join(fleet.dir, 'shop');
  const git = (...args) =>
    execa('git', ['-c', 'user.name=a', '-c', 'user.email=a@a', ...args], { env: fleet.env });
  await git('init', '-qb', 'main', repository);
  await git('-C', repository, 'commit', '-qm', 'First', '--allow-empty');
  const agent = fleet.unstartedStandIn('codex', { dialog: { prompt: 'hello', command: 'ls' } });
  const branch = `fix/it's#{a};`;
  const start = (name, on, ...command) =>
    run(fleet, 'start', name, '--cwd', repository, '--worktree', on, '--', ...command);

  expect(await start(AWKWARD, branch, ...agent.argv)).toMatchObject({
    exitCode: 3,
    json: [{ name: AWKWARD, ready: false, cwd: join(`${repository}.worktrees`, branch) }],
  });
  expect(await run(fleet, 'stop', AWKWARD, '--force')).toMatchObject({
    exitCode: 0,
    json: [{ ended: 'quit' }],
  });
  expect((await fleet.readback(['doctor'])).stdout).toMatch(/^ok +agent .* · exited$/m);
  expect((await start('b', branch, 'git', 'branch', '--show-current')).stderr).toContain(branch);
  expect(await start('c', 'main', 'true')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/fatal: 'main' is already/),
  });
  expect(agent.bytes()).toBe('');
});

test('after tmux has died, the courier brings back the agent that has work, and no other', async () => {
  const fleet = await startFleet();
  const names = ['busy', 'quit', 'resting'];
  const [busy, quit, resting] = [['hang'], [], []].map((ends) =>
    fleet.unstartedStandIn('claude', { turns: ends.map((end) => ({ ends: end })) }),
  );
  await Promise.all(
    [busy, quit, resting].map(({ argv }, at) => run(fleet, 'start', names[at], '--', ...argv)),
  );
  await run(fleet, 'send', 'busy', 'first');
  expect(await run(fleet, 'stop', 'busy')).toMatchObject({ exitCode: 2, json: [{ error: 'busy' }] });
  await quit.steer({ do: 'exit' }).catch(() => {});
  await expect
    .poll(() => listed(fleet))
    .toContainEqual(expect.objectContaining({ name: 'quit', ended: 'quit' }));

  await fleet.tmux('kill-server');
  await fleet.readback(['send', 'busy,quit', 'second'], WITH_COURIER);

  await expect.poll(() => busy.events('resumed')).toMatchObject([{ text: busy.events('session')[0].text }]);
  await expect
    .poll(() => listed(fleet))
    .toMatchObject([{ name: 'busy', state: 'idle' }, { ended: 'quit' }, { ended: 'lost' }]);
  expect([quit, resting].map((agent) => agent.events('started').length)).toEqual([1, 1]);
  // Nobody asked for recovery, so the cut turn is not taken up.
  expect((await run(fleet, 'log')).json.filter(({ continues }) => continues)).toEqual([]);
  expect(busy.received().filter((text) => text !== 'second')).toEqual(['first']);
});

test('a resume that fails keeps the id, and a pane that a person took over is left alone', async () => {
  const fleet = await startFleet();
  const agent = fleet.unstartedStandIn('claude', { turns: [] });
  const [{ pane }] = (await run(fleet, 'start', 'api', '--', ...agent.argv)).json;
  await run(fleet, 'ask', 'api', 'hello');
  await fleet.tmux('respawn-pane', '-k', '-t', pane, 'cat', '-');
  const projects = join(fleet.env.HOME, '.claude/projects');
  await execa('mv', [projects, `${projects}-away`]);

  expect(await run(fleet, 'restart', 'api')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('No conversation found'),
  });
  expect(await listed(fleet)).toMatchObject([{ name: 'api', ended: 'failed' }]);

  await execa('sh', ['-c', 'rm -rf "$1"; mv "$1-away" "$1"', 'sh', projects]);
  expect((await run(fleet, 'restart', 'api')).json).toMatchObject([
    { resumed: agent.events('session')[0].text },
  ]);
  expect(await fleet.tmux('display-message', '-p', '-t', pane, '#{pane_current_command}')).toBe('cat');
});

test('an agent that comes up with text in its box is not ready, and keeps that text', async () => {
  const fleet = await startFleet();
  const agent = fleet.unstartedStandIn('claude', { draft: 'half a thought' });

  expect((await run(fleet, 'start', 'api', 'claude', '--model', 'x')).stderr).toContain('Put `--` before');
  expect(await run(fleet, 'start', 'api', '--', ...agent.argv)).toMatchObject({
    exitCode: 3,
    json: [{ ready: false, state: 'draft' }],
  });
  expect(agent.bytes()).toBe('');
});

test('a send gives the agent of a new pane time to appear', async () => {
  const fleet = await startFleet();
  const agent = fleet.unstartedStandIn('claude');
  await fleet.open('api', ['sh', '-c', 'sleep 1; exec "$@"', 'sh', ...agent.argv]);

  expect(await run(fleet, 'send', 'api', 'hello')).toMatchObject({ exitCode: 0 });
  expect(agent.received()).toEqual(['hello']);
  expect(await run(fleet, 'stop', 'api')).toMatchObject({ exitCode: 2, json: [{ error: 'not-started' }] });
});

test('the report has the line that resumes an agent which readback did not start', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('api', 'claude', { turns: [{ ends: 'hang' }] });
  await run(fleet, 'send', 'api', 'hello');
  await agent.exit();

  const line = `cd ${agent.folder} && claude --resume ${agent.events('session')[0].text}`;
  await expect.poll(async () => (await fleet.readback(['report'])).stdout).toContain(line);
});

test('a crash in work that asked for recovery is mended, but not during a pause', async () => {
  const fleet = await startFleet();
  const agent = fleet.unstartedStandIn('claude', { turns: [{ ends: 'hang' }, { reply: 'Finished.' }] });
  await run(fleet, 'start', 'api', '--', ...agent.argv);
  const [{ id }] = (await run(fleet, 'send', 'api', 'hello', '--recover')).json;
  await run(fleet, 'pause');
  process.kill(agent.pid(), 'SIGKILL');

  // A wait acts as the courier.
  await run(fleet, 'reply', id, '--wait', '1s');
  expect(await listed(fleet)).toMatchObject([{ ended: 'crashed' }]);
  await run(fleet, 'unpause');

  expect((await run(fleet, 'reply', id, '--wait', '60s')).json).toMatchObject([{ outcome: 'answered' }]);
  expect(agent.events('resumed')).toHaveLength(1);
});

test('an agent may start one only with trust_agents', async () => {
  const fleet = await startFleet();
  const [manager, worker] = [await fleet.standIn('api', 'claude'), fleet.unstartedStandIn('claude')];
  const config = join(fleet.dir, 'config.toml');
  const line = [process.execPath, join(fleet.dist, 'readback.js'), 'start', 'other', '--', ...worker.argv];
  const start = (toml: string) => {
    writeFileSync(config, toml);
    return manager.run('env', `READBACK_CONFIG=${config}`, ...line);
  };

  expect(JSON.stringify(await start(''))).toContain('trust_agents = true');
  expect(await fleet.tmux('list-sessions', '-F', '#S')).toBe('api');
  await start('trust_agents = true');
  expect(await listed(fleet)).toContainEqual(expect.objectContaining({ name: 'other', state: 'idle' }));
});

test.skipIf(lacksSshd)('an agent is started and stopped on a host', async () => {
  const { here, there } = await startHosts({ shared: true });
  const agent = there.unstartedStandIn('claude');

  expect(await run(here, 'start', 'biuld1:api', '--', 'true')).toMatchObject({
    json: [{ error: 'no-such-host' }],
  });
  expect(await run(here, 'start', 'build1:api', '--', ...agent.argv)).toMatchObject({
    exitCode: 0,
    json: [{ name: 'build1:api', host: 'build1', ready: true, cwd: there.env.HOME }],
  });
  expect(await run(here, 'stop', 'build1:api')).toMatchObject({ exitCode: 0, json: [{ ended: 'quit' }] });
  expect(await there.tmux('list-sessions')).toBe('');
});
