import { innerWindowOf, withoutStatusLine } from '../agents/tracked/nested-tmux.ts';
import { Refusal } from '../errors.ts';
import type { Agent } from '../fleet/agent.ts';
import { findAgent } from '../fleet/agent-process.ts';
import { agentsOrRefuse } from '../fleet/fleet.ts';
import { resolvePane } from '../fleet/pane-targets.ts';
import { resolveTarget } from '../fleet/targets.ts';
import { formatTracking, programOf, wrapperIn } from '../fleet/tracking.ts';
import { processTable } from '../processes/processes.ts';
import { oneLine } from '../screen/plain.ts';
import { parseRows } from '../screen/rows.ts';
import { listPanes, setTracking } from '../tmux/panes.ts';
import type { Context, Server } from './shared/context.ts';
import { hostOfTarget, loadHosts } from './shared/hosts.ts';
import { profileNamed } from './shared/kinds.ts';

interface Tracked extends Pick<Agent, 'name' | 'pane' | 'kind' | 'state'> {
  /** The program whose end is the end of the tracking. */
  wrapper: string;
}

/** Says that an agent of this kind runs behind the program in a pane's foreground. */
export async function track(context: Context, target: string, kind: string): Promise<Tracked> {
  const host = await hostOfTarget(context, target);
  // The kinds that count there are the host's own.
  if (host) return (await loadHosts()).trackOn(context.config, host, target, kind);
  return trackHere(context.server, target, profileNamed(kind).kind);
}

async function trackHere({ tmux, fleet }: Server, target: string, kind: string): Promise<Tracked> {
  const live = agentsOrRefuse(await fleet.listAgents()).filter(({ state }) => state !== 'exited');
  const byName = live.find(({ name }) => name === target)?.pane;
  const pane = resolvePane(byName ?? target, await listPanes(tmux));
  const table = processTable();
  const found = findAgent(pane, table);
  if (found && !found.tracked)
    throw new Refusal(
      'has-agent',
      `${pane.id} runs ${found.profile.label}, which readback sees by itself. It needs no tracking.`,
    );
  const wrapper = pane.dead ? undefined : wrapperIn(table, pane.pid);
  const frame = wrapper && (await fleet.frameOf(pane.id));
  if (!wrapper || !frame) throw noWrapper(pane.id, pane.dead);

  const innerWindow = innerWindowOf(withoutStatusLine({ rows: parseRows(frame.ansi), pane: frame.pane }));
  await setTracking(tmux, pane.id, formatTracking({ kind, ...wrapper, innerWindow }));
  await fleet.listAgents();
  const { agents } = await fleet.survey();
  const { name, state } = resolveTarget(pane.id, agents);
  return { name, pane: pane.id, kind, state, wrapper: oneLine(programOf(table, wrapper)) };
}

function noWrapper(pane: string, isDead: boolean): Refusal {
  const cause = isDead ? `The program in ${pane} has ended` : `Only a local shell runs in ${pane}`;
  return new Refusal(
    'no-wrapper',
    `${cause}. Start the agent there first, behind ssh, docker exec or tmux, and then track it.`,
  );
}
