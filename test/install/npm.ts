import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { ROOT } from '../../scripts/esbuild.ts';

export type Source = 'tarball' | 'git';

// `npm run` lends its settings and the checkout's tools, which would hide a missing dependency.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV$)/.test(name))),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
};

/** npm as a user runs it, with their registry and cache, but with `folder` as its global prefix. */
function npm(folder: string, ...args: string[]) {
  return npmOn(dirname(process.execPath), folder, ...args);
}

/** The same on the Node whose programs are in `bin`. */
export function npmOn(bin: string, folder: string, ...args: string[]) {
  const own = {
    npm_config_prefix: folder,
    npm_config_prefer_offline: 'true',
    PATH: bin + delimiter + env.PATH,
  };
  return execa('npm', args, { cwd: folder, env: { ...env, ...own }, extendEnv: false, stdin: 'ignore' });
}

export async function cloneHead(folder: string) {
  await execa('git', ['clone', '--quiet', ROOT, folder]);
}

/** Clones HEAD into `folder` and packs it. Returns what to give `npm install` for each source. */
export async function publish(folder: string): Promise<Record<Source, string>> {
  await cloneHead(folder);
  await npm(folder, 'pack');
  const tarball = (await readdir(folder)).find((name) => name.endsWith('.tgz'));
  return { tarball: join(folder, tarball), git: `git+${pathToFileURL(folder)}` };
}

/** Installs into the new prefix `folder`, and returns the folder of the command. */
export async function installGlobally(folder: string, ...args: string[]) {
  await mkdir(folder);
  await npm(folder, 'install', '-g', ...args);
  return join(folder, 'bin');
}

/** Installs into the new project `folder`, and returns the folder of the command. */
export async function installInProject(folder: string, ...args: string[]) {
  await mkdir(folder);
  await writeFile(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  await npm(folder, 'install', ...args);
  return join(folder, 'node_modules/.bin');
}
