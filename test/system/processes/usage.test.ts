import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { cpuMsOf, hasUnreadKeys, listensOnPort } from '../../../src/system/processes/processes.ts';
import { cpuMsIn } from '../../../src/system/processes/ps.ts';
import { startFleet } from '../../rig/fleet.ts';

test("adds up the CPU times of macOS's ps and of Linux's", () => {
  expect(cpuMsIn('  0:00.25\n 83:20.50\n')).toBe(5_000_750);
  expect(cpuMsIn('00:00:03\n1-02:00:00\n')).toBe(93_603_000);
});

test('tells a process that listens from one that works', async () => {
  const scripts = [
    "require('net').createServer().listen(0, '127.0.0.1', () => console.log())",
    'console.log(); for (;;);',
  ];
  const children = scripts.map((script) => execa(process.execPath, ['-e', script], { reject: false }));
  onTestFinished(() => void children.map((child) => child.kill()));
  await Promise.all(children.map(({ stdout }) => once(stdout, 'data')));
  const [server, worker] = children.map(({ pid }) => [pid]);

  expect([listensOnPort(server), listensOnPort(worker)]).toEqual([true, false]);
  await expect.poll(() => cpuMsOf(worker) - cpuMsOf(server)).toBeGreaterThan(100);
});

test.runIf(process.platform === 'linux' && !process.env.READBACK_PROCESSES)(
  'sees the keys that a frozen program has yet to read, and leaves them to it',
  async () => {
    const { tmux, dir } = await startFleet();
    const script = 'until [ -e go ]; do sleep 0.05; done; read word; echo "got $word"; exec sleep 60';
    const started = await tmux(
      'new-session',
      '-dPF#{pane_pid}',
      '-s',
      'frozen',
      '-c',
      dir,
      'sh',
      '-c',
      script,
    );
    const pid = Number(started);
    await expect.poll(() => tmux('display', '-pt', 'frozen', '#{pane_current_command}')).toMatch(/^sh/);
    expect(hasUnreadKeys(pid)).toBe(false);
    await tmux('send-keys', '-t', 'frozen', 'hello', 'Enter');
    await expect.poll(() => hasUnreadKeys(pid)).toBe(true);

    writeFileSync(join(dir, 'go'), '');
    await expect.poll(() => tmux('capture-pane', '-pt', 'frozen')).toContain('got hello');
    expect(hasUnreadKeys(pid)).toBe(false);
  },
);
