import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';

export const CACHE = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');

/** A folder counts as installed only once its stamp is written, so an interrupted install starts again. */
export async function cached(name: string, fill: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = join(CACHE, name);
  const stamp = join(folder, '.installed');
  if (existsSync(stamp)) return folder;
  console.error(`Installing ${folder}`);
  await rm(folder, { recursive: true, force: true });
  await mkdir(dirname(folder), { recursive: true });
  await fill(folder);
  await writeFile(stamp, '');
  return folder;
}

/** Installs a package such as `tmux=3.2a` unless the cache has it, and returns the folder of its programs. */
export async function fromCondaForge(spec: string): Promise<string> {
  const folder = await cached(`readback-tools/${spec.replace('=', '-')}`, async (folder) => {
    const args = ['create', '-y', '-p', folder, '--override-channels', '-c', 'conda-forge', spec];
    await execa('micromamba', args, { stdin: 'ignore' }).catch((error) => {
      throw error.code === 'ENOENT' ? new Error(howToGetMicromamba(spec)) : error;
    });
  });
  return join(folder, 'bin');
}

function howToGetMicromamba(spec: string): string {
  return [
    `${spec} is installed with micromamba, which is not on the PATH. Get it with \`brew install micromamba\`,`,
    'or see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html',
  ].join('\n');
}
