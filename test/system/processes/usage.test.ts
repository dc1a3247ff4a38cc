import { once } from 'node:events';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { cpuMsOf, listensOnPort } from '../../../src/system/processes/processes.ts';
import { cpuMsIn } from '../../../src/system/processes/ps.ts';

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
