import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { stringify as toToml } from 'smol-toml';
import type { Fleet } from '../rig/fleet.ts';
import type { RealAgent } from './agent.ts';
import { install } from './install.ts';
import { startModel } from './model.ts';

export type Launched = Awaited<ReturnType<typeof launch>>;

/** Starts a real agent in a session named after it, with a home, a project and a model of its own. */
export async function launch(fleet: Fleet, agent: RealAgent, size = { width: 120, height: 36 }) {
  const path = [...(await install(agent)), fleet.env.PATH].join(delimiter);
  const home = join(fleet.dir, agent.kind, 'home');
  const cwd = join(fleet.dir, agent.kind, 'project');
  // Something for a trailing `@notes` to complete to.
  await write(join(cwd, 'notes.txt'), 'Notes.\n');
  await execa('git', ['init', '-q', cwd], { env: fleet.env, extendEnv: false });

  const model = await startModel(agent);
  try {
    const site = { url: model.url, cwd };
    for (const [name, content] of Object.entries(agent.files(site))) {
      await write(join(home, name), name.endsWith('.toml') ? toToml(content) : JSON.stringify(content));
    }
    const env = { ...agent.env(site), HOME: home, PATH: path };
    const pane = await fleet.open(agent.kind, agent.command, { ...size, cwd, env });
    await pane.shows(agent.signs.ready, 60_000);
    return { ...pane, cwd, home, model, frame: () => pane.frame(agent.command.join(' ')) };
  } catch (error) {
    await model.close();
    throw error;
  }
}

async function write(path: string, content: string) {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
}
