import type { Agent } from '../../fleet/agent.ts';
import type { Frame } from '../../system/ansi/frame.ts';
import { keepFailure } from '../../system/errors.ts';
import { pause, systemClock } from '../../system/time.ts';
import type { Context } from '../context.ts';
import { type Changes, HEARTBEAT_MS } from '../local/watching.ts';
import { Unreachable } from '../protocol.ts';
import type { Overview } from '../watcher.ts';
import { backOff, operationsOn } from './call.ts';
import { rowsOf, saveAgents, savedListing } from './listing.ts';

export type HostView = Pick<Overview, 'agents' | 'frames'>;

interface WatchOptions {
  signal: AbortSignal;
  withFrames: boolean;
}

/** Reports a host's agents after each change, until the signal. It connects again whenever the link drops. */
export async function watchHost(
  context: Context,
  host: string,
  listener: (view: HostView) => void,
  options: WatchOptions,
): Promise<void> {
  const { signal } = options;
  for (let tries = 0; !signal.aborted; tries += 1) {
    const onView = (view: HostView): void => {
      tries = 0;
      listener(view);
    };
    const failure = await watchOverOneLink(context, host, onView, options).catch(keepFailure);
    if (signal.aborted) return;
    listener({ agents: rowsOf(await savedListing(context.ledger.home, host, failure)), frames: new Map() });
    await pause(backOff(tries), signal);
  }
}

async function watchOverOneLink(
  { config, ledger: { home } }: Context,
  host: string,
  onView: (view: HostView) => void,
  { signal, withFrames }: WatchOptions,
): Promise<never> {
  const frames = new Map<string, Frame>();
  let agents: Agent[] | undefined;
  let [heardAt, savedAt] = [0, -Infinity];
  function onUpdate(changes: Changes): void {
    agents = changes.agents ?? agents;
    if (!agents) return;
    heardAt = Date.now();
    if (systemClock.tick() - savedAt >= HEARTBEAT_MS) {
      saveAgents(home, host, agents);
      savedAt = systemClock.tick();
    }
    const live = new Set(agents.flatMap(({ key, state }) => (state === 'exited' ? [] : key)));
    for (const [key, frame] of changes.frames) frames.set(key, frame);
    for (const key of frames.keys()) if (!live.has(key)) frames.delete(key);
    onView({ agents, frames });
  }
  try {
    await operationsOn(config, host).watch({ withFrames }, { signal, onUpdate });
    throw new Unreachable(host, 'its readback ended');
  } finally {
    if (agents) saveAgents(home, host, agents, heardAt);
  }
}
