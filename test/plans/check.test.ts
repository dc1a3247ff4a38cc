import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { runCheck } from '../../src/plans/check.ts';
import { isRunning } from '../../src/system/processes/processes.ts';

/** Starts a process in a session of its own, and notes its pid. */
const DAEMON = `'${process.execPath}' -e "const c = child_process.spawn('sleep', ['99'], {detached: true, stdio: 'ignore'}); c.unref(); fs.writeFileSync('daemon', '' + c.pid)"`;
const LIMITS = { ms: 20_000, bytes: 2 ** 20, lingerMs: 200 };

let cwd: string;
beforeEach(() => {
  cwd = realpathSync(mkdtempSync(join(tmpdir(), 'rb-check-')));
  vi.stubEnv('HOME', cwd).stubEnv('SHELL', '/bin/sh');
  return () => {
    vi.unstubAllEnvs();
    rmSync(cwd, { recursive: true });
  };
});

const run = (command: string, { limits = {}, signal = new AbortController().signal, ...fields } = {}) =>
  runCheck({ command, cwd, input: 'The answer', mark: cwd, since: Date.now(), ...fields }, signal, {
    ...LIMITS,
    ...limits,
  });
const isAlive = (file: string) => isRunning(Number(readFileSync(join(cwd, file), 'utf8')));

test('it runs in the login shell and the folder, with the answer on stdin', async () => {
  writeFileSync(join(cwd, '.profile'), 'GREETING=hello');
  expect(await run('echo $GREETING $(pwd) "$(cat)"')).toEqual({
    verdict: 'passed',
    how: 'exited 0',
    output: `hello ${cwd} The answer`,
  });
});

test.each([
  [
    'printf "\\033[31m3 fail\\033[0m" >&2; exit 3',
    {},
    { verdict: 'failed', how: 'exited 3', output: '3 fail' },
  ],
  ['true', { input: 'x'.repeat(2 ** 20) }, { verdict: 'passed' }],
  ['no-such-command', {}, { verdict: 'unusable', how: 'exited 127' }],
  ['true', { cwd: '/no/such/folder' }, { verdict: 'unusable', how: 'could not start in /no/such/folder' }],
  [
    'yes',
    {},
    { verdict: 'failed', how: 'printed over 1 MiB, and was ended', output: 'y\n'.repeat(60).trim() },
  ],
])('%s %#', async (command, fields, result) => {
  expect(await run(command, fields)).toMatchObject(result);
});

test('one that hangs is ended, with all that it started', async () => {
  const result = await run('trap "" TERM; sleep 99 & echo $! > child; wait', { limits: { ms: 1000 } });
  expect(result).toMatchObject({ verdict: 'failed', how: 'had not finished after 1s, and was ended' });
  await expect.poll(() => isAlive('child')).toBe(false);
});

test.each(['sleep 99', 'sleep 99 >/dev/null 2>&1'])('one that leaves `%s` behind fails', async (child) => {
  expect(await run(`${child} & echo $! > child`)).toMatchObject({
    verdict: 'failed',
    how: 'exited 0, but left processes running, which were ended',
  });
  await expect.poll(() => isAlive('child')).toBe(false);
});

test('a daemon that it starts is ended, and is no failure', async () => {
  expect(await run(DAEMON)).toMatchObject({ verdict: 'passed' });
  await expect.poll(() => isAlive('daemon')).toBe(false);
});

test("it first ends what an earlier run left, and nothing of another message's", async () => {
  const [orphan, other] = [cwd, `${cwd}-other`].map((mark) =>
    spawn('sleep', ['99'], { detached: true, env: { ...process.env, READBACK_CHECK: mark } }),
  );
  onTestFinished(() => void other.kill());
  await Promise.all([once(orphan, 'exit'), run('true')]);
  expect(isRunning(other.pid)).toBe(true);
});
