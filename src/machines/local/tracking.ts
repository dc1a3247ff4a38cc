import { classify, classifyAs } from '../../agents/classify.ts';
import { matchesOf, type ProfileMatch } from '../../agents/matches.ts';
import type { Profile } from '../../agents/profile.ts';
import type { Reading } from '../../agents/reading.ts';
import { withoutStatusLine } from '../../agents/screen/page.ts';
import { innerWindowOf } from '../../agents/tracked/nested-tmux.ts';
import { survey } from '../../courier/survey.ts';
import type { Agent } from '../../fleet/agent.ts';
import { type FoundAgent, findAgent } from '../../fleet/agent-process.ts';
import { captureFrame } from '../../fleet/observation.ts';
import type { Profiles } from '../../fleet/profiles.ts';
import {
  agentsOrRefuse,
  isNameAmong,
  NoSuchTarget,
  panesNamed,
  resolvePane,
  resolveTarget,
} from '../../fleet/targets.ts';
import { formatTracking, programOf, type Trackable, trackableWrapper } from '../../fleet/tracking.ts';
import type { Frame } from '../../system/ansi/frame.ts';
import { parseRows } from '../../system/ansi/rows.ts';
import { ignoreFailure, Refusal } from '../../system/errors.ts';
import { processTable } from '../../system/processes/processes.ts';
import { commandText } from '../../system/processes/table.ts';
import { oneLine } from '../../system/text.ts';
import { listPanes, type Pane, setTracking } from '../../system/tmux/panes.ts';
import type { Context } from '../context.ts';
import type { NamedAgent } from './agents.ts';

// What can be asked about any pane of this machine, whether or not readback sees an agent in it.

const EXITED: Pick<Reading, 'rule' | 'signs'> = { rule: 'no-agent-process', signs: [] };

export type Explanation = Pick<
  Reading,
  'kind' | 'state' | 'draft' | 'queued' | 'question' | 'rule' | 'signs'
> &
  Pick<Agent, 'stuck'> & { name: string | null; pane: string | null; matches: ProfileMatch[] };

export interface Explained {
  explanation: Explanation;
  /** Undefined for a pane with no agent, and for one that was read as another kind. */
  agent?: Agent | undefined;
  /** Undefined for an agent that has exited, once its pane has gone too. */
  frame?: Frame | undefined;
}

export interface TrackedAgent extends NamedAgent, Pick<Agent, 'state'> {
  /** The program whose end is the end of the tracking. */
  wrapper: string;
}

/** Which rule gave an agent its state. The target may also name a pane with no agent. `as` reads it as that kind. */
export async function explain(
  { profiles, server: { fleet, sender, tmux } }: Context,
  { target, as }: { target: string; as: string | undefined },
): Promise<Explained> {
  const { agents, observations, otherPanes, noServer } = await survey(fleet, sender);
  const found = agentOrPane(target, agentsOrRefuse({ agents, noServer }), otherPanes);
  const agent = 'key' in found ? found : undefined;
  const id = 'key' in found ? found.pane : found.id;
  const observation = agent && observations.get(agent.key);
  const isOtherPane = otherPanes.some((pane) => pane.id === id);
  const frame = observation?.frame ?? (isOtherPane ? await captureFrame(tmux, id) : undefined);
  // An agent's own reading also knows what no frame shows, such as Cline's status file or an open editor.
  const isReadAnew = as === undefined ? !agent : as !== observation?.profile.kind;
  if (frame && isReadAnew) return explainFrame(profiles, frame, as, id);
  if (!agent) throw new NoSuchTarget(target, `${id} has just closed.`);
  const { rule, signs } = observation?.reading ?? EXITED;
  const matches = observation ? matchesOf(observation.profile, observation.frame, observation.reading) : [];
  return { agent, frame, explanation: { ...agent, rule, signs, matches } };
}

export function explainFrame(
  profiles: Profiles,
  frame: Frame,
  as?: string,
  pane: string | null = null,
): Explained {
  const reading =
    as === undefined ? classify(frame, profiles.all) : classifyAs(profileNamed(profiles, as), frame);
  const { kind, state, draft, queued, question, rule, signs } = reading;
  const profile = profiles.of(kind);
  const matches = profile ? matchesOf(profile, frame, reading) : [];
  const read = { kind, state, draft, queued, question, rule, signs };
  return { frame, explanation: { name: null, pane, ...read, stuck: false, matches } };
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

export function profileNamed(profiles: Profiles, kind: string): Profile {
  const profile = profiles.of(kind);
  if (profile) return profile;
  refuseBadFile(profiles, kind);
  throw new Refusal(
    'no-such-kind',
    `There is no kind "${oneLine(kind)}". The kinds are: ${profiles.kinds.join(', ')}.`,
  );
}

/** A bad file that mends a built-in kind leaves that one in use, which must not pass for the file. */
export function refuseBadFile(profiles: Profiles, kind: string): void {
  const problem = profiles.files().find((file) => file.kind === kind)?.problem;
  if (problem) throw new Refusal('bad-config', problem);
}

function agentOrPane(target: string, agents: Agent[], otherPanes: Pane[]): Agent | Pane {
  try {
    return resolveTarget(target, agents);
  } catch (error) {
    if (!(error instanceof NoSuchTarget) || panesNamed(target, otherPanes).length === 0) throw error;
    return resolvePane(target, otherPanes);
  }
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
