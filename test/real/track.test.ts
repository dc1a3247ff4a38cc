// A real Claude Code that no local process gives away: behind ssh, and in a nested tmux.
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { lacksSshd, startSshd } from '../machines/sshd.ts';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';
import { realAgent } from './agents.ts';
import { launch } from './launch.ts';

/** Once Claude has ended, this prompts as Claude does, and logs each byte that it gets. */
const FAR_SIDE = `sh -c 'echo $$ > "$HOME/pid"; exec claude'
stty sane -icanon; printf '❯ '; exec tee "$HOME/shell.log"\n`;

/** `wrap` gives the command that runs a script behind the wrapper. */
async function startBehind(fleet: Fleet, wrap: (script: string) => string) {
  const [near, far, variables] = ['near.sh', 'far.sh', 'variables.sh'].map((name) => join(fleet.dir, name));
  await writeFile(
    near,
    `unset TMUX TMUX_PANE; export -p > ${variables}\n${wrap(far)}\nexec tee "$HOME/local.log"\n`,
  );
  await writeFile(far, `term=$TERM; . ${variables}; TERM=$term; cd ${fleet.dir}/far/project\n${FAR_SIDE}`);
  const agent = await launch(fleet, realAgent('claude'), { name: 'far', command: ['sh', near] });
  onTestFinished(agent.model.close);
  const read = (name: string) => readFileSync(join(agent.home, name), 'utf8');
  const json = async (...args: string[]) => (await fleet.readback([...args, '--json'])).json[0];
  const logOf = async (name: string) => {
    await expect.poll(() => existsSync(join(agent.home, name))).toBe(true);
    return read(name);
  };
  const readsAs = (rule: string) => expect.poll(async () => (await json('explain', 'far')).rule).toBe(rule);
  const kill = async () => {
    process.kill(Number(read('pid')), 'SIGKILL');
    await logOf('shell.log');
    await readsAs('shell-has-keys');
  };
  return { ...agent, json, logOf, readsAs, kill };
}

test.skipIf(lacksSshd)(
  'behind ssh, claude gets its mail, and the shell that it leaves gets no byte',
  async () => {
    const fleet = await startFleet();
    const { login } = await startSshd((name) => join(fleet.dir, name));
    const far = await startBehind(fleet, (script) => `${login} sh ${script}`);
    await expect
      .poll(() => far.json('track', 'far', '--as', 'claude'))
      .toMatchObject({ state: 'idle', wrapper: 'ssh' });

    const brief = 'Fix the build.\nThen run `npm test`; echo $HOME';
    const { id, ...receipt } = await send(fleet, 'far', brief);
    expect(receipt).toMatchObject({ status: 'delivered', evidence: { kind: 'echo' } });
    expect(await far.json('reply', id, '--wait', '30s')).toMatchObject({
      outcome: 'answered',
      answerSource: 'screen',
    });
    expect(far.model.copiesOf(brief)).toBe(1);
    // The pane's own folder is this very project, with its transcript and its branch.
    const listed = await far.json('ls');
    expect(listed).toMatchObject({ tracked: true, cwd: '', repository: null, branch: null });
    const checks = (await fleet.readback(['doctor', '--json'])).json;
    expect(checks.find(({ agent }) => agent)?.agent).toMatchObject({ witness: 'screen', transcript: null });

    await send(fleet, 'far', 'ASKFIRST please');
    await far.readsAs('dialog');
    expect((await fleet.readback(['choose', 'far', '1'])).exitCode).toBe(0);
    await expect.poll(far.model.toolResults).toBe(1);
    await far.readsAs('empty-box');

    const cut = await send(fleet, 'far', 'HOLDOPEN for a while');
    await far.kill();
    const writes = await fleet.countWrites();
    await mkdir(join(fleet.env.HOME, '.config/readback'), { recursive: true });
    await writeFile(
      join(fleet.env.HOME, '.config/readback/config.toml'),
      'notify = []\nalarm_after = "1s"\n',
    );
    const waiting = await send(fleet, 'far', 'touch harmed\n');
    expect(waiting).toMatchObject({ status: 'inbox', reason: 'unknown' });
    fleet.spawn(['courier']);
    const alarms = async () =>
      (await fleet.readback(['alarms', '--json'])).json.map(({ id, cause }) => [id, cause]);
    await expect.poll(alarms, { timeout: 40_000 }).toEqual(
      expect.arrayContaining([
        [waiting.id, 'overdue'],
        [cut.id, 'failed'],
      ]),
    );

    process.kill(listed.pid, 'SIGKILL');
    await far.logOf('local.log');
    expect(await send(fleet, 'far', 'touch harmed too')).toMatchObject({ status: 'inbox', reason: 'exited' });
    expect([await writes(), await far.logOf('shell.log'), await far.logOf('local.log')]).toEqual([0, '', '']);
  },
);

test('in a nested tmux, claude gets its mail only while it has the keys', async () => {
  const fleet = await startFleet();
  const socket = join(fleet.dir, 'inner');
  const inner = (...args: string[]) => execa('tmux', ['-S', socket, ...args]);
  const far = await startBehind(
    fleet,
    (script) => `tmux -u -f /dev/null -S ${socket} new -s work sh ${script}`,
  );
  await expect
    .poll(() => far.json('track', far.pane, '--as', 'claude'))
    .toMatchObject({ state: 'idle', wrapper: 'tmux' });

  async function delivers(text: string) {
    await far.readsAs('empty-box');
    const { id, status } = await send(fleet, 'far', text);
    expect(status).toBe('delivered');
    expect(await far.json('reply', id, '--wait', '30s')).toMatchObject({ outcome: 'answered' });
    expect(far.model.copiesOf(text)).toBe(1);
  }
  async function refuses(rule: string, enter: string[], leave: string[]) {
    await inner(...enter);
    await far.readsAs(rule);
    const writes = await fleet.countWrites();
    const { id, status } = await send(fleet, 'far', `Not under ${rule}`);
    expect([status, await writes()]).toEqual(['inbox', 0]);
    await fleet.readback(['cancel', id]);
    if (leave.length > 0) await inner(...leave);
  }

  await delivers('Status below.\nSecond line');
  await inner('set', '-g', 'status-position', 'top');
  await far.shows(/^\[work\]/);
  await delivers('Status above');
  await refuses('inner-copy-mode', ['copy-mode'], ['send-keys', '-X', 'cancel']);
  await refuses('other-inner-window', ['new-window', 'cat'], ['kill-window']);
  await refuses('inner-split', ['split-window', '-h', 'cat'], ['kill-pane']);
  await refuses('inner-split', ['split-window', '-vb', 'cat'], ['kill-pane']);
  await delivers('Whole again');
  await far.kill();
  await refuses('shell-has-keys', ['refresh-client'], []);
  expect(await far.logOf('shell.log')).toBe('');
});
