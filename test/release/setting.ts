// What a test sets up around a build: its config, a wrapped agent, and a host.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { startHosts } from '../machines/sshd.ts';
import { type Fleet, startFleet } from '../rig/fleet.ts';
import type { Release } from './releases.ts';

export const configPath = ({ env }: Fleet) => join(env.HOME, '.config/readback/config.toml');

export async function configure(fleet: Fleet, toml: string) {
  await mkdir(dirname(configPath(fleet)), { recursive: true });
  await writeFile(configPath(fleet), toml);
}

/** Opens the fleet's build of the deck. It waits on no wording, which differs from one build to the next. */
export function startDeck(fleet: Fleet, name: string) {
  return fleet.open(name, [process.execPath, join(fleet.dist, 'readback.js')], { width: 120, height: 36 });
}

/** A stand-in for Codex in a second tmux server. The fleet sees only the pane `name`, which is attached to it. */
export async function startNested(fleet: Fleet, name: string) {
  const inner = await startFleet();
  const agent = await inner.standIn('work', 'codex');
  await inner.tmux('set-option', '-g', 'status', 'on');
  const pane = await fleet.open(name, ['TMUX=', 'tmux', '-u', '-S', inner.socket, 'attach']);
  await pane.shows('[work]');
  await pane.shows('›');
  return agent;
}

/** A laptop and its host `build1`. ssh runs the release there, until `upgradeHost()`. */
export async function startReleasedHost({ dist }: Release) {
  const { here: fleet, there } = await startHosts();
  const config = await readFile(configPath(fleet), 'utf8');
  expect(config).toContain(there.dist);
  expect(config).toContain('"-F","');
  const link = { dist, isUp: true };

  // A cut connection ends in "closed" or in "reset", by chance. Without its config, ssh fails in fixed words.
  function change(to: Partial<typeof link>) {
    Object.assign(link, to);
    const toml = config.replaceAll(there.dist, link.dist);
    return configure(fleet, link.isUp ? toml : toml.replace('"-F","', '"-F","/missing'));
  }
  await change({});

  return {
    fleet,
    there,
    cutLink: () => change({ isUp: false }),
    mendLink: () => change({ isUp: true }),
    upgradeHost: () => change({ dist: there.dist }),
  };
}
