import type { View } from '../hosts/watch.ts';
import type { Core } from './core.ts';
import type { Courier } from './courier/courier.ts';
import type { Overview } from './desk.ts';
import { reusing, Watcher } from './watch.ts';

export type Watching = Pick<Watcher, 'nudge' | 'stop'>;

interface Options {
  courier?: Courier;
  /** Whether the hosts send their screens too. */
  frames?: boolean;
}

/** A watcher whose overview also holds the agents of the hosts. Each side reports at its own pace. */
export function watchAll(
  core: Core,
  listener: (overview: Overview) => void,
  { courier, frames = false }: Options = {},
): Watching {
  if (!core.config.hosts) return new Watcher(core, listener, courier);
  const ending = new AbortController();
  let here: Overview | undefined;
  let there: View = { agents: [], frames: new Map() };
  let agents: Overview['agents'] | undefined;

  function publish(): void {
    if (!here || ending.signal.aborted) return;
    agents = reusing(agents, [...here.agents, ...there.agents], ({ key }) => key);
    listener({ ...here, agents, frames: new Map([...here.frames, ...there.frames]) });
  }
  function onLocal(overview: Overview): void {
    here = overview;
    publish();
  }
  function onRemote(view: View): void {
    there = view;
    publish();
  }

  const watcher = new Watcher(core, onLocal, courier);
  const hosts = import('../hosts/watch.ts').then(({ watchHosts }) =>
    watchHosts(core, onRemote, { signal: ending.signal, frames }),
  );
  return {
    nudge: () => watcher.nudge(),
    async stop() {
      ending.abort();
      await Promise.all([watcher.stop(), hosts]);
    },
  };
}
