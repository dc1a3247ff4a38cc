import { KINDS } from '../agents/profiles.ts';
import { ignoreFailure } from '../errors.ts';
import { findAgent } from '../fleet/agent-process.ts';
import { programOf, type Trackable, trackableWrapper } from '../fleet/tracking.ts';
import { processTable } from '../processes/processes.ts';
import { commandText } from '../processes/table.ts';
import { oneLine } from '../screen/plain.ts';
import { listPanes } from '../tmux/panes.ts';
import type { Context } from './shared/context.ts';
import { loadHosts } from './shared/hosts.ts';

/** The panes here that `track` would take, and those that it has taken. */
export async function trackable({ server }: Context): Promise<Trackable[]> {
  const panes = (await listPanes(server.tmux).catch(ignoreFailure)) ?? [];
  const table = processTable();
  return panes.flatMap((pane) => {
    const found = findAgent(pane, table);
    const wrapper = trackableWrapper(pane, table, found);
    if (!wrapper) return [];
    return {
      target: pane.id,
      place: oneLine(`${pane.session}:${pane.window}`),
      command: oneLine(commandText(table, wrapper.pid).replace(/^\S+/, () => programOf(table, wrapper))),
      trackedAs: found?.profile.kind ?? null,
      kinds: [...KINDS],
    };
  });
}

/** The same on the hosts. One that is down, or too old, has none. */
export async function trackableOnHosts({ config }: Context): Promise<Trackable[]> {
  return config.hosts ? (await loadHosts()).trackableOn(config) : [];
}
