import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { keyOn } from '../delivery/address.ts';
import type { Frame } from '../system/ansi/frame.ts';
import { systemClock } from '../system/clock.ts';
import type { Config } from '../system/config/schema.ts';
import { backOff } from './back-off.ts';
import { HEARTBEAT_MS } from './feed.ts';
import { rowsOf, savedListing, saveListing } from './listing.ts';
import { AGENT, agentOn, FRAME, type HostAgent, parseAnswer } from './protocol.ts';
import { causeOf, hostNames, run, Unreachable } from './ssh.ts';
import type { Overview } from './watcher.ts';

const UPDATE = z.object({ agents: z.array(AGENT).optional(), frames: z.record(z.string(), FRAME) });

export type HostsView = Pick<Overview, 'agents' | 'frames'>;

/** Follows every host until the signal, each through one `ls --watch`, and reports them all after each change. */
export async function watchHosts(
  config: Config,
  home: string,
  listener: (view: HostsView) => void,
  { signal, frames }: { signal: AbortSignal; frames: boolean },
): Promise<void> {
  const hosts = hostNames(config);
  const views = new Map<string, HostsView>();
  const show = (host: string, view: HostsView): void => {
    views.set(host, view);
    const all = hosts.flatMap((each) => views.get(each) ?? []);
    listener({
      agents: all.flatMap(({ agents }) => agents),
      frames: new Map(all.flatMap(({ frames }) => [...frames])),
    });
  };

  async function follow(host: string): Promise<void> {
    for (let tries = 0; !signal.aborted; tries += 1) {
      try {
        for await (const view of viewsOf(config, home, host, frames, signal)) {
          tries = 0;
          show(host, view);
        }
      } catch (error) {
        if (signal.aborted) return;
        show(host, { agents: rowsOf(savedListing(home, host, causeOf(error))), frames: new Map() });
      }
      await sleep(backOff(tries), undefined, { signal }).catch(() => {});
    }
  }
  await Promise.all(hosts.map(follow));
}

/** One link's worth of views. It always ends by throwing. */
async function* viewsOf(
  config: Config,
  home: string,
  host: string,
  withFrames: boolean,
  signal: AbortSignal,
): AsyncGenerator<HostsView> {
  const args = ['ls', '--watch', '--tethered', `--feed=${withFrames ? 'frames' : 'agents'}`];
  const frames = new Map<string, Frame>();
  let listed: HostAgent[] | undefined;
  let [heardAt, savedAt] = [0, -Infinity];
  try {
    for await (const printed of run(config, host, args, { signal, silenceMs: 4 * HEARTBEAT_MS })) {
      const update = parseAnswer(host, printed, UPDATE);
      listed = update.agents ?? listed;
      if (!listed) continue;
      heardAt = Date.now();
      if (systemClock.tick() - savedAt >= HEARTBEAT_MS) {
        saveListing(home, host, listed);
        savedAt = systemClock.tick();
      }
      const agents = listed.map((agent) => agentOn(host, agent));
      const live = new Set(agents.flatMap(({ key, state }) => (state === 'exited' ? [] : key)));
      for (const [key, frame] of Object.entries(update.frames)) frames.set(keyOn(host, key), frame);
      for (const key of frames.keys()) if (!live.has(key)) frames.delete(key);
      yield { agents, frames };
    }
  } finally {
    if (listed) saveListing(home, host, listed, heardAt);
  }
  throw new Unreachable(host, 'its readback ended');
}
