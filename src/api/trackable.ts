import { findAgent } from '../fleet/agent-process.ts';
import { programOf, type Trackable, trackableWrapper } from '../fleet/tracking.ts';
import { oneLine } from '../system/ansi/plain.ts';
import { ignoreFailure } from '../system/errors.ts';
import { processTable } from '../system/processes/processes.ts';
import { commandText } from '../system/processes/table.ts';
import { listPanes } from '../system/tmux/panes.ts';
import type { Context } from './shared/context.ts';
import { loadHosts } from './shared/hosts.ts';

/** The panes here that `track` would take, and those that it has taken. */
export async function trackable({ profiles, server }: Context): Promise<Trackable[]> {
  const panes = (await listPanes(server.tmux).catch(ignoreFailure)) ?? [];
  const table = processTable();
  return panes.flatMap((pane) => {
    const found = findAgent(pane, table, profiles);
    const wrapper = trackableWrapper(pane, table, found);
    if (!wrapper) return [];
    return {
      target: pane.id,
      place: oneLine(`${pane.session}:${pane.window}`),
      command: oneLine(commandText(table, wrapper.pid).replace(/^\S+/, () => programOf(table, wrapper))),
      trackedAs: found?.profile.kind ?? null,
      kinds: profiles.kinds,
    };
  });
}

/** The same on the hosts. One that is down, or too old, has none. */
export async function trackableOnHosts({ config }: Context): Promise<Trackable[]> {
  return config.hosts ? (await loadHosts()).trackableOn(config) : [];
}
