import { innerWindowOf, withoutStatusLine } from '../agents/tracked/nested-tmux.ts';
import type { Agent } from '../fleet/agent.ts';
import { type FoundAgent, findAgent } from '../fleet/agent-process.ts';
import { captureFrame } from '../fleet/pane-frame.ts';
import { resolvePane } from '../fleet/pane-targets.ts';
import { agentsOrRefuse, resolveTarget } from '../fleet/targets.ts';
import { formatTracking, programOf, trackableWrapper } from '../fleet/tracking.ts';
import { oneLine } from '../system/ansi/plain.ts';
import { parseRows } from '../system/ansi/rows.ts';
import { Refusal } from '../system/errors.ts';
import { processTable } from '../system/processes/processes.ts';
import { type Pane, setTracking } from '../system/tmux/panes.ts';
import type { Context } from './shared/context.ts';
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
  return trackHere(context, target, profileNamed(context.profiles, kind).kind);
}

async function trackHere(
  { profiles, server: { tmux, fleet } }: Context,
  target: string,
  kind: string,
): Promise<Tracked> {
  const listed = await fleet.listAgents();
  const named = agentsOrRefuse(listed).find(({ name, state }) => name === target && state !== 'exited');
  if (listed.noServer) throw listed.noServer;
  const pane = resolvePane(named?.pane ?? target, listed.panes);
  const table = processTable();
  const found = findAgent(pane, table, profiles);
  const wrapper = trackableWrapper(pane, table, found);
  const frame = wrapper && (await captureFrame(tmux, pane.id));
  if (!wrapper || !frame) throw notTrackable(pane, found);

  const innerWindow = innerWindowOf(withoutStatusLine({ rows: parseRows(frame.ansi), pane: frame.pane }));
  await setTracking(tmux, pane.id, formatTracking({ kind, ...wrapper, innerWindow }));
  fleet.relist();
  const { agents } = await fleet.survey();
  const { name, state } = resolveTarget(pane.id, agents);
  return { name, pane: pane.id, kind, state, wrapper: oneLine(programOf(table, wrapper)) };
}

function notTrackable({ id, dead }: Pane, found: FoundAgent | undefined): Refusal {
  if (found && !found.tracked)
    return new Refusal(
      'has-agent',
      `${id} runs ${found.profile.label}, which readback sees by itself. It needs no tracking.`,
    );
  const cause = dead ? `The program in ${id} has ended` : `Only a local shell runs in ${id}`;
  return new Refusal(
    'no-wrapper',
    `${cause}. Start the agent there first, behind ssh, docker exec or tmux, and then track it.`,
  );
}
