import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import type { Core } from '../delivery/core.ts';
import type { Overview } from '../delivery/desk.ts';
import type { Frame } from '../screen/frame.ts';
import { keyOn } from './address.ts';
import { AGENT, agentOn, FRAME, type HostAgent, understand } from './answers.ts';
import { backOff } from './envoy.ts';
import { HEARTBEAT_MS } from './feed.ts';
import { recall, remember, rowsOf } from './roster.ts';
import { hostNames, run, Unreachable, whyOf } from './ssh.ts';

const UPDATE = z.object({ agents: z.array(AGENT).optional(), frames: z.record(z.string(), FRAME) });

export type View = Pick<Overview, 'agents' | 'frames'>;

/** Follows every host until the signal, each through one `ls --watch`, and reports them all after each change. */
export async function watchHosts(
  core: Core,
  listener: (view: View) => void,
  { signal, frames }: { signal: AbortSignal; frames: boolean },
): Promise<void> {
  const hosts = hostNames(core.config);
  const views = new Map<string, View>();
  const show = (host: string, view: View): void => {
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
        for await (const view of viewsOf(core, host, frames, signal)) {
          tries = 0;
          show(host, view);
        }
      } catch (error) {
        if (signal.aborted) return;
        show(host, { agents: rowsOf(recall(core, host, whyOf(error))), frames: new Map() });
      }
      await sleep(backOff(tries), undefined, { signal }).catch(() => {});
    }
  }
  await Promise.all(hosts.map(follow));
}

/** One link's worth of views. It always ends by throwing. */
async function* viewsOf(
  core: Core,
  host: string,
  withFrames: boolean,
  signal: AbortSignal,
): AsyncGenerator<View> {
  const args = ['ls', '--watch', '--tethered', `--feed=${withFrames ? 'frames' : 'agents'}`];
  const frames = new Map<string, Frame>();
  let listed: HostAgent[] | undefined;
  let [heardAt, savedAt] = [0, 0];
  try {
    for await (const printed of run(core.config, host, args, { signal, silenceMs: 4 * HEARTBEAT_MS })) {
      const update = understand(host, printed, UPDATE);
      listed = update.agents ?? listed;
      if (!listed) continue;
      heardAt = Date.now();
      if (heardAt - savedAt >= HEARTBEAT_MS) savedAt = remember(core, host, listed).seenAt;
      const agents = listed.map((agent) => agentOn(host, agent));
      const live = new Set(agents.flatMap(({ key, state }) => (state === 'exited' ? [] : key)));
      for (const [key, frame] of Object.entries(update.frames)) frames.set(keyOn(host, key), frame);
      for (const key of frames.keys()) if (!live.has(key)) frames.delete(key);
      yield { agents, frames };
    }
  } finally {
    if (listed) remember(core, host, listed, heardAt);
  }
  throw new Unreachable(host, 'its readback ended');
}
