import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Tmux } from '../../../src/system/tmux/tmux.ts';
import { scratchFolder } from '../../rig/folder.ts';

/** A gateway that finds only this script as its tmux, or none. The script gets the words after the socket. */
function tmuxRunning(script?: string) {
  const folder = scratchFolder();
  if (script) writeFileSync(join(folder, 'tmux'), `#!/bin/sh\nshift 3\n${script}\n`, { mode: 0o755 });
  vi.stubEnv('PATH', script ? `${folder}:${process.env.PATH}` : folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const tmux = new Tmux({ socketPath: join(folder, 'socket') });
  return { folder, run: (...words: string[]) => tmux.batch([words]) };
}

test('words that a shell could read as syntax arrive as they are', async () => {
  const { run, folder } = tmuxRunning('printf "<%s>" "$@"');
  const touch = `: >${folder}/harm`;
  const words = [`$(${touch})`, `\`${touch}\``, `'); ${touch}; ('`, ...';\n#*\\~', '', '名前'];
  expect((await run(...words)).stdout).toBe(words.map((word) => `<${word}>`).join(''));
  expect(existsSync(join(folder, 'harm'))).toBe(false);
});

test("a client's output and its errors stay apart", async () => {
  const { run } = tmuxRunning('yes 界 | head -n "$1"; echo "100% $2" >&2; exit "$2"');
  expect(await run('100000', '1')).toEqual({ stdout: '界\n'.repeat(100_000), errorText: '100% 1' });
  expect(await run('0', '0')).toEqual({ stdout: '', errorText: '' });
});

test('a client that is killed has not refused, since its commands may have run', async () => {
  await expect(tmuxRunning('kill -KILL $$').run('x')).rejects.toMatchObject({ code: 'tmux-killed' });
});

test('a missing tmux is told from one that fails', async () => {
  await expect(tmuxRunning().run('x')).rejects.toMatchObject({ code: 'no-tmux' });
});
