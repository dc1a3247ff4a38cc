import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { startFleet } from '../../rig/fleet.ts';

test('with a TMUX_TMPDIR that does not exist, the server is found where tmux put it', async () => {
  const fleet = await startFleet();
  const name = `readback-test-${randomUUID()}`;
  const env = { ...fleet.env, TMUX_TMPDIR: join(fleet.dir, 'missing') };
  const tmux = (...args: string[]) =>
    execa('tmux', ['-f', '/dev/null', '-L', name, ...args], { env, extendEnv: false });
  const { stdout: socket } = await tmux('new-session', '-dPF', '#{socket_path}', '-s', 'plain', 'cat');
  onTestFinished(async () => {
    await tmux('kill-server');
    await rm(socket, { force: true });
  });

  const { json } = await fleet.readback(['ls', '--all', '--json', '-L', name], { env });
  expect(json).toMatchObject([{ session: 'plain' }]);
});
