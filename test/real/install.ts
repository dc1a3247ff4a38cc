import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { cached, fromCondaForge } from '../rig/cache.ts';
import type { RealAgent } from './agent.ts';
import { REAL_AGENTS } from './agents.ts';

const INSTALLS_AT_ONCE = 3;

/** Vitest's global setup. Nodes come first, so that two agents never install the same one at once. */
export default async function setup() {
  for (const major of new Set(REAL_AGENTS.flatMap(({ node }) => node ?? []))) await findNode(major);
  const waiting = [...REAL_AGENTS];
  async function installTheRest() {
    while (waiting.length > 0) await install(waiting.shift());
  }
  await Promise.all(Array.from({ length: INSTALLS_AT_ONCE }, installTheRest));
}

/** Installs an agent unless the cache has it, and returns the folders to put first on its PATH. */
export async function install(agent: RealAgent) {
  const nodeBin = agent.node ? await findNode(agent.node) : dirname(process.execPath);
  const folder = await cached(`readback-agents/${agent.kind}-${agent.version}`, async (folder) => {
    const dependencies = { [agent.package]: agent.version, ...agent.runtime };
    const allowScripts = Object.fromEntries(Object.keys(dependencies).map((name) => [name, true]));
    const manifest = { private: true, dependencies, allowScripts };
    await mkdir(folder);
    await writeFile(join(folder, 'package.json'), JSON.stringify(manifest));
    const env = { PATH: nodeBin + delimiter + process.env.PATH, ...agent.installEnv?.(folder) };
    const flags = ['--no-audit', '--no-fund', ...(agent.runsAtInstall ? ['--ignore-scripts'] : [])];
    await execa('npm', ['install', ...flags], { cwd: folder, env });
    if (agent.runsAtInstall) await runInstallScript(agent, folder, env.PATH);
  });
  return [join(folder, 'node_modules/.bin'), nodeBin];
}

/** With a throwaway home and its offline settings, as in a test. */
async function runInstallScript(agent: RealAgent, folder: string, PATH: string) {
  const home = join(folder, 'home');
  await mkdir(home);
  const env = { ...agent.env({ url: 'http://127.0.0.1', cwd: folder, home }), HOME: home, PATH };
  await execa('npm', ['rebuild', '--offline', agent.package], { cwd: folder, env, extendEnv: false });
}

/** The folder of a Node at least this new: one on the PATH, else conda-forge's. */
async function findNode(major: number) {
  for (const bin of [dirname(process.execPath), ...process.env.PATH.split(delimiter)]) {
    if (!existsSync(join(bin, 'node'))) continue;
    const { stdout } = await execa(join(bin, 'node'), ['-p', 'process.versions.node'], { reject: false });
    if (Number.parseInt(stdout, 10) >= major) return bin;
  }
  return fromCondaForge(`nodejs=${major}`);
}
