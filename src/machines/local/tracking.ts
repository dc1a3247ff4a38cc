import { withoutStatusLine } from '../../agents/screen/page.ts';
import { innerWindowOf } from '../../agents/tracked/nested-tmux.ts';
import type { Agent } from '../../fleet/agent.ts';
import { type FoundAgent, findAgent } from '../../fleet/agent-process.ts';
import { captureFrame } from '../../fleet/observation.ts';
import { agentsOrRefuse, isNameAmong, panesNamed, resolvePane, resolveTarget } from '../../fleet/targets.ts';
import { formatTracking, type Trackable, trackableWrapper } from '../../fleet/tracking.ts';
import { parseRows } from '../../system/ansi/rows.ts';
import { ignoreFailure, Refusal } from '../../system/errors.ts';
import { processTable } from '../../system/processes/processes.ts';
import { commandText, programOf } from '../../system/processes/table.ts';
import { oneLine } from '../../system/text.ts';
import { listPanes, type Pane, setTracking } from '../../system/tmux/panes.ts';
import type { Context } from '../context.ts';
import type { NamedAgent } from './agents.ts';
import { profileNamed } from './explain.ts';

// Tracking an agent that runs behind ssh, docker exec or another tmux.

export interface TrackedAgent extends NamedAgent, Pick<Agent, 'state'> {
  /** The program whose end is the end of the tracking. */
  wrapper: string;
}

/** The panes that `track` would take, and those that it has taken. */
export async function trackable({ profiles, server }: Context, _request: object): Promise<Trackable[]> {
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

/** Says that an agent of this kind runs behind the program in a pane's foreground. */
export async function track(
  { profiles, server: { tmux, fleet } }: Context,
  { target, as }: { target: string; as: string },
): Promise<TrackedAgent> {
  const { kind } = profileNamed(profiles, as);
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

/** Ends a tracking, and drops its agent from the list. */
export async function untrack(
  { ledger, server: { tmux, fleet } }: Context,
  { target }: { target: string },
): Promise<NamedAgent> {
  const agents = agentsOrRefuse(await fleet.listAgents());
  const named = isNameAmong(target, agents) ? [] : panesNamed(target, await listPanes(tmux));
  const holdsNone = named.length > 0 && !agents.some(({ pane }) => named.some(({ id }) => id === pane));
  const agent = holdsNone ? undefined : resolveTarget(target, agents);
  if (!agent?.tracked)
    throw new Refusal('not-tracked', `"${oneLine(target)}" is not tracked, so nothing was changed.`);
  // The pane of one that has exited may be gone, or tracked anew.
  if (agent.state !== 'exited') await setTracking(tmux, agent.pane, null);
  ledger.knownAgents.remove(agent.key);
  await fleet.listAgents();
  return { name: agent.name, pane: agent.pane, kind: agent.kind };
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
