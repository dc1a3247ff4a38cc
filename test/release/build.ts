import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../../scripts/esbuild.ts';
import { RELEASES } from './releases.ts';

/** Builds each release from git and its own lock file, unless the cache has it. */
export default async function setup() {
  for (const { commit, dist } of RELEASES) if (!existsSync(dist)) await build(commit, dirname(dist));
}

async function build(commit: string, folder: string) {
  await checkCommit(commit);
  console.error(`Building a release in ${folder}`);
  await mkdir(dirname(folder), { recursive: true });
  // Built aside and renamed, so that two runs at once never see half a build.
  const aside = await mkdtemp(`${folder}-`);
  try {
    const run = execa({ cwd: aside, stdin: 'ignore' });
    await run('git', ['-C', ROOT, 'archive', '--output', join(aside, 'source.tar'), commit]);
    await run('tar', ['-xf', 'source.tar']);
    // The release's `prepare` script builds it.
    await run('npm', ['ci', '--include=dev', '--ignore-scripts=false', '--no-audit', '--prefer-offline']);
    await run('npm', ['prune', '--omit=dev', '--ignore-scripts', '--no-audit']);
    await rename(aside, folder).catch((error) => {
      if (!existsSync(folder)) throw error;
    });
  } finally {
    await rm(aside, { recursive: true, force: true });
  }
}

async function checkCommit(commit: string) {
  const { failed } = await execa('git', ['cat-file', '-e', commit], { cwd: ROOT, reject: false });
  if (!failed) return;
  throw new Error(
    `These tests build a release from commit ${commit}, which this checkout lacks. In a shallow clone, run \`git fetch --unshallow\`.`,
  );
}
