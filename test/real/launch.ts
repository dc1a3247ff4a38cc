import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import type { Fleet } from '../rig/fleet.ts';
import { freePort } from '../rig/port.ts';
import type { RealAgent, Site } from './agent.ts';
import { install } from './install.ts';
import { startModel } from './model.ts';
import { type Files, writeFiles } from './settings.ts';
import { until } from './wait.ts';

export type Launched = Awaited<ReturnType<typeof launch>>;
type Model = Awaited<ReturnType<typeof startModel>>;
type BySite<T> = T | ((site: Site) => T);

export interface LaunchOptions {
  /** Its session's name, where that is not its kind. */
  name?: string;
  /** Runs it under a shell, so that its exit leaves a prompt and `start()` runs it again. */
  shell?: boolean;
  width?: number;
  height?: number;
  /**
   * Shares this running agent's home and project. Two of a kind whose settings file names the
   * model's address, such as two Codexes, share the model too.
   */
  beside?: { kind: string; home: string; cwd: string; model: Model };
  /** More files under its home, merged into its usual settings. */
  files?: BySite<Files>;
  projectFiles?: BySite<Files>;
  env?: BySite<Record<string, string>>;
  /** Global options for the fleet's tmux server, such as a `window-style`. */
  tmuxOptions?: Record<string, string>;
  /** In place of its usual command: `['codex']` runs Codex with its daemon. */
  command?: string[];
  /** Added to its command. */
  args?: BySite<string[]>;
  /** What shows that it is ready, where these settings hide the usual sign. */
  ready?: RegExp;
}

function namesModelInFile(agent: RealAgent, { home, cwd, model }: LaunchOptions['beside']) {
  return JSON.stringify(agent.files({ home, cwd, url: model.url })).includes(model.url);
}

/** Starts a real agent in a session of its own, by default with its own home, project and model. */
export async function launch(fleet: Fleet, agent: RealAgent, options: LaunchOptions = {}) {
  const { name = agent.kind, shell, width = 120, height = 36, beside } = options;
  const path = [...(await install(agent)), fleet.env.PATH].join(delimiter);
  const home = beside?.home ?? join(fleet.dir, name, 'home');
  const cwd = beside?.cwd ?? join(fleet.dir, name, 'project');
  // Something for a trailing `@notes` to complete to.
  await writeFiles(cwd, { 'notes.txt': 'Notes.\n' });
  await execa('git', ['init', '-q', cwd], { env: fleet.env, extendEnv: false });

  const isSetUp = beside?.kind === agent.kind;
  const sharesModel = isSetUp && namesModelInFile(agent, beside);
  const model: Model = sharesModel ? { ...beside.model, close: async () => {} } : await startModel(agent);
  try {
    const site = { url: model.url, cwd, home, port: await freePort() };
    const given = <T extends object>(value?: BySite<T>) =>
      typeof value === 'function' ? value(site) : value;
    if (!isSetUp) await writeFiles(home, agent.files(site));
    await writeFiles(home, given(options.files) ?? {});
    await writeFiles(cwd, given(options.projectFiles) ?? {});
    fleet.adoptProcessesOf(home);
    for (const option of Object.entries(options.tmuxOptions ?? {}))
      await fleet.tmux('set-option', '-g', ...option);

    const port = agent.portVariable && { [agent.portVariable]: String(site.port) };
    const env = { ...agent.env(site), ...port, HOME: home, PATH: path, ...given(options.env) };
    const words = [...(options.command ?? agent.command), ...(given(options.args) ?? [])];
    const pane = await fleet.open(name, shell ? ['PS1=$ ', 'sh', '-i'] : words, { width, height, cwd, env });
    const command = words.join(' ');
    const shows = (sign: string | RegExp, timeoutMs?: number) =>
      until(
        async () => `${name} to show ${sign}. It shows:\n${await pane.screen()}`,
        async () => {
          const screen = await pane.screen();
          return (typeof sign === 'string' ? screen.includes(sign) : sign.test(screen)) ? screen : null;
        },
        timeoutMs,
      );
    const ready = () => shows(options.ready ?? agent.signs.ready, agent.startMs);
    const start = async () => {
      await pane.shows(/^\$\s*$/m);
      await pane.type(`${command}\r`);
      await ready();
    };
    await (shell ? start() : ready());
    return {
      ...pane,
      kind: agent.kind,
      cwd,
      home,
      model,
      start,
      shows,
      restoreSize: () => pane.resize(width, height),
      frame: () => pane.frame(command),
    };
  } catch (error) {
    await model.close();
    throw error;
  }
}
