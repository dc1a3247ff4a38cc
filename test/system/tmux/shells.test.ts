import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { exists } from '../../../src/system/processes/processes.ts';
import { KILLED, NOT_FOUND } from '../../../src/system/tmux/run.ts';
import { Shells } from '../../../src/system/tmux/shells.ts';
import { scratchFolder } from '../../rig/folder.ts';
import { liveProcesses } from '../../rig/processes.ts';

/** Shells that find only this script as their tmux, or none. */
function shellsRunning(script?: string) {
  const folder = scratchFolder();
  const path = process.env.PATH;
  if (script) writeFileSync(join(folder, 'tmux'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  vi.stubEnv('PATH', script ? `${folder}:${path}` : folder);
  const shells = new Shells();
  onTestFinished(() => {
    vi.unstubAllEnvs();
    return shells.close();
  });
  return { folder, shells, run: (...args: string[]) => shells.run(args, () => {}).ended };
}

test('words that a shell could read as syntax arrive as they are', async () => {
  const { run, folder } = shellsRunning('printf "<%s>" "$@"');
  const touch = `: >${folder}/harm`;
  const words = [
    `$(${touch})`,
    `\`${touch}\``,
    `'); ${touch}; ('`,
    ';',
    '\n',
    '',
    '#',
    '*',
    '\\',
    '~',
    '名前',
  ];
  expect((await run(...words)).stdout).toBe(words.map((word) => `<${word}>`).join(''));
  expect(existsSync(join(folder, 'harm'))).toBe(false);
});

test("a client's output, errors and exit code stay apart, and apart from the next one's", async () => {
  const { run } = shellsRunning('yes 界 | head -n "$1"; echo "100% $2" >&2; exit "$2"');
  expect(await run('100000', '1')).toEqual({ code: 1, stdout: '界\n'.repeat(100_000), stderr: '100% 1' });
  expect(await run('0', '0')).toEqual({ code: 0, stdout: '', stderr: '100% 0' });
});

test('calls in turn share a shell, calls at one time do not, and closing ends them all', async () => {
  const { run, shells } = shellsRunning('echo $PPID');
  const shellOfCall = async () => Number((await run()).stdout);
  const first = await shellOfCall();
  const together = await Promise.all([shellOfCall(), shellOfCall()]);
  expect(together.filter((pid) => pid === first)).toHaveLength(1);
  await shells.close();
  expect(together.filter(exists)).toEqual([]);
});

test('a client that hangs is ended with its shell, and the next call gets another', async () => {
  const { run, shells, folder } = shellsRunning('[ "$1" ] || exit 0; echo $$ >"$1"; echo; exec sleep 600');
  const hanging = shells.run([join(folder, 'pid')], () => hanging.kill());
  expect(await hanging.ended).toMatchObject({ code: KILLED });
  const client = Number(readFileSync(join(folder, 'pid'), 'utf8'));
  await expect.poll(async () => (await liveProcesses()).some(({ pid }) => pid === client)).toBe(false);
  expect(await run()).toMatchObject({ code: 0 });
});

test('a shell that dies in a call reports it as killed, since its commands may have run', async () => {
  const { run } = shellsRunning('kill -KILL $PPID');
  expect(await run()).toMatchObject({ code: KILLED });
});

test('a missing tmux is told from one that fails', async () => {
  expect(await shellsRunning().run()).toMatchObject({ code: NOT_FOUND });
});
