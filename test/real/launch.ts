import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { stringify as toToml } from 'smol-toml';
import type { Fleet } from '../rig/fleet.ts';
import type { RealAgent } from './agent.ts';
import { install } from './install.ts';
import { startModel } from './model.ts';

export type Launched = Awaited<ReturnType<typeof launch>>;

export interface LaunchOptions {
  /** Its session's name, where that is not its kind. */
  name?: string;
  /** Runs it under a shell, so that its exit leaves a prompt and `start()` runs it again. */
  shell?: boolean;
  width?: number;
  height?: number;
}

/** Starts a real agent in a session of its own, with its own home, project and model. */
export async function launch(fleet: Fleet, agent: RealAgent, options: LaunchOptions = {}) {
  const { name = agent.kind, shell, width = 120, height = 36 } = options;
  const path = [...(await install(agent)), fleet.env.PATH].join(delimiter);
  const home = join(fleet.dir, name, 'home');
  const cwd = join(fleet.dir, name, 'project');
  // Something for a trailing `@notes` to complete to.
  await write(join(cwd, 'notes.txt'), 'Notes.\n');
  await execa('git', ['init', '-q', cwd], { env: fleet.env, extendEnv: false });

  const model = await startModel(agent);
  try {
    const site = { url: model.url, cwd };
    for (const [file, content] of Object.entries(agent.files(site))) {
      await write(join(home, file), file.endsWith('.toml') ? toToml(content) : JSON.stringify(content));
    }
    const env = { ...agent.env(site), HOME: home, PATH: path };
    const argv = shell ? ['PS1=$ ', 'sh', '-i'] : agent.command;
    const pane = await fleet.open(name, argv, { width, height, cwd, env });
    const command = agent.command.join(' ');
    const ready = () => pane.shows(agent.signs.ready, 60_000);
    const start = async () => {
      await pane.shows(/^\$\s*$/m);
      await pane.type(`${command}\r`);
      await ready();
    };
    await (shell ? start() : ready());
    return { ...pane, cwd, home, model, start, frame: () => pane.frame(command) };
  } catch (error) {
    await model.close();
    throw error;
  }
}

async function write(path: string, content: string) {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
}
