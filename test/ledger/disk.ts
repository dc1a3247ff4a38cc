import { once } from 'node:events';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import type { Fleet } from '../rig/fleet.ts';

const PRIVATE_MOUNTS = ['--map-root-user', '--mount'];

export const canMount = !(
  await execa('unshare', [...PRIVATE_MOUNTS, 'mount', '-t', 'tmpfs', 'none', '/mnt'], { reject: false })
).failed;

/** Puts the state folder on a small disk of its own, in a mount namespace that ends with the test. */
export async function smallDisk(fleet: Fleet) {
  const home = fleet.env.READBACK_HOME;
  await mkdir(home);
  const script = 'mount -t tmpfs -o size=1m none "$0" && echo mounted && exec cat';
  const keeper = execa('unshare', [...PRIVATE_MOUNTS, 'sh', '-c', script, home], { reject: false });
  onTestFinished(async () => {
    keeper.stdin.end();
    await keeper;
  });
  await once(keeper.stdout, 'data');

  const enter = ['--target', String(keeper.pid), '--user', '--mount', '--preserve-credentials'];
  const inside = (...argv: string[]) =>
    execa('nsenter', [...enter, ...argv], { env: fleet.env, extendEnv: false, input: '', reject: false });
  const ballast = join('/proc', String(keeper.pid), 'root', home, 'ballast');

  return {
    async readback(...args: string[]) {
      const { exitCode, stdout, stderr } = await inside(
        process.execPath,
        join(fleet.dist, 'readback.js'),
        ...args,
      );
      const lines = args.includes('--json') ? stdout.split('\n').filter(Boolean) : [];
      return { exitCode, stdout, stderr, json: lines.map((line) => JSON.parse(line)) };
    },
    fill: () => expect(writeFile(ballast, Buffer.alloc(2 ** 21))).rejects.toThrow('ENOSPC'),
    free: () => rm(ballast),
    async makeReadOnly() {
      expect(await inside('mount', '-o', 'remount,bind,ro', home)).toMatchObject({ exitCode: 0 });
    },
  };
}
