import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import { killIfAlive } from '../rig/processes.ts';
import { until } from '../rig/until.ts';

const textOf = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : '');
const courierPid = async (fleet: Fleet) =>
  (await fleet.readback(['courier', '--status', '--json'])).json[0].pid;

/** A folder with a config whose `on_alarm` appends to `hooked`. */
function worktree(fleet: Fleet) {
  const [cwd, hooked] = ['worktree', 'hooked'].map((name) => join(fleet.dir, name));
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'readback.toml'), `notify = []\non_alarm = "cat >> ${hooked}"`);
  writeFileSync(join(cwd, 'hook.cjs'), '');
  const env = {
    READBACK_CONFIG: 'readback.toml',
    NODE_OPTIONS: '--require ./hook.cjs',
    PATH: `bin:${fleet.env.PATH}`,
  };
  return { cwd, env, hooked };
}

test("a detached courier restarts, notifies and delivers after its sender's folder is deleted", async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  await agent.scroll();
  const { cwd, env, hooked } = worktree(fleet);
  await fleet.readback(['send', 'mgr', 'first'], { cwd, env: { ...env, READBACK_COURIER: undefined } });
  rmSync(cwd, { recursive: true });

  killIfAlive(await until('a courier', () => courierPid(fleet)));
  await fleet.readback(['send', 'mgr', 'second', '--deadline', '1ms']);
  await expect.poll(() => textOf(hooked)).toContain('"cause":"deadline"');
  await agent.unscroll();
  await expect.poll(agent.received).toEqual(['first', 'second']);
});

test('a detached courier takes up a new route in the file that its config was copied from', async () => {
  const fleet = await startFleet();
  await (await fleet.standIn('mgr', 'claude')).scroll();
  const { cwd, env } = worktree(fleet);
  await fleet.readback(['send', 'mgr', 'first'], { cwd, env: { ...env, READBACK_COURIER: undefined } });
  await until('a courier', () => courierPid(fleet));

  const added = join(fleet.dir, 'added');
  writeFileSync(join(cwd, 'readback.toml'), `notify = []\non_alarm = "cat >> ${added}"`);
  await fleet.readback(['send', 'mgr', 'second', '--deadline', '1ms']);
  await expect.poll(() => textOf(added)).toContain('"cause":"deadline"');
});

test('a foreground courier notifies after its folder is deleted', async () => {
  const fleet = await startFleet();
  await (await fleet.standIn('mgr', 'claude')).scroll();
  const { cwd, env, hooked } = worktree(fleet);
  fleet.spawn(['courier'], { cwd, env });
  await until('a courier', () => courierPid(fleet));
  rmSync(cwd, { recursive: true });

  await fleet.readback(['send', 'mgr', 'late', '--deadline', '1ms']);
  await expect.poll(() => textOf(hooked)).toContain('"cause":"deadline"');
});

test('commands and the deck start in a deleted folder', async () => {
  const fleet = await startFleet();
  const agent = await fleet.standIn('mgr', 'claude');
  const script = 'cd "$(mktemp -d)" && rmdir "$PWD" && exec "$@"';
  const argv = ['-c', script, 'sh', process.execPath, join(fleet.dist, 'readback.js')];
  const run = (args: string[], env = {}) =>
    execa('sh', [...argv, ...args], {
      env: { ...fleet.env, ...env },
      extendEnv: false,
      input: '',
      reject: false,
    });

  for (const args of [['send', 'mgr', 'hello'], ['ls'], ['log'], ['doctor']])
    expect(await run(args), args[0]).toMatchObject({ exitCode: 0, stderr: '' });
  expect(agent.received()).toEqual(['hello']);
  expect((await run(['ls'], { READBACK_HOME: 'state' })).stderr).toContain('Give a full path');
  await (await fleet.open('deck', ['sh', ...argv])).shows(/mgr +delivered/);
});
