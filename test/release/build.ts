import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../../scripts/bundle.ts';

const COMMIT = '22a55a4da0a0cf5fe58157bd176db3512ba1c132';
const FOLDER = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'readback-releases', COMMIT);

export const RELEASE_DIST = join(FOLDER, 'dist');

/** Builds the release from git and its own lock file, unless the cache has it. */
export default async function setup() {
  if (existsSync(FOLDER)) return;
  await checkCommit();
  console.error(`Building the release in ${FOLDER}`);
  await mkdir(dirname(FOLDER), { recursive: true });
  // Built aside and renamed, so that two runs at once never see half a build.
  const aside = await mkdtemp(`${FOLDER}-`);
  try {
    const run = execa({ cwd: aside, stdin: 'ignore' });
    await run('git', ['-C', ROOT, 'archive', '--output', join(aside, 'source.tar'), COMMIT]);
    await run('tar', ['-xf', 'source.tar']);
    // The release's `prepare` script builds it.
    await run('npm', ['ci', '--include=dev', '--ignore-scripts=false', '--no-audit', '--prefer-offline']);
    await run('npm', ['prune', '--omit=dev', '--ignore-scripts', '--no-audit']);
    await rename(aside, FOLDER).catch((error) => {
      if (!existsSync(FOLDER)) throw error;
    });
  } finally {
    await rm(aside, { recursive: true, force: true });
  }
}

async function checkCommit() {
  const { failed } = await execa('git', ['cat-file', '-e', COMMIT], { cwd: ROOT, reject: false });
  if (!failed) return;
  throw new Error(
    `These tests build the release from commit ${COMMIT}, which this checkout lacks. In a shallow clone, run \`git fetch --unshallow\`.`,
  );
}
