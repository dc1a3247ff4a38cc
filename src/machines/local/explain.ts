import { classify, classifyAs } from '../../agents/classify.ts';
import { matchesOf, type ProfileMatch } from '../../agents/matches.ts';
import { nearMisses, type ProfileMiss } from '../../agents/misses.ts';
import type { Profile } from '../../agents/profile.ts';
import type { Reading } from '../../agents/reading.ts';
import { survey } from '../../courier/survey.ts';
import type { Agent } from '../../fleet/agent.ts';
import { captureFrame } from '../../fleet/observation.ts';
import type { Profiles } from '../../fleet/profiles.ts';
import { agentsOrRefuse, NoSuchTarget, panesNamed, resolvePane, resolveTarget } from '../../fleet/targets.ts';
import type { Frame } from '../../system/ansi/frame.ts';
import { Refusal } from '../../system/errors.ts';
import { oneLine } from '../../system/text.ts';
import type { Pane } from '../../system/tmux/panes.ts';
import type { Context } from '../context.ts';

const EXITED: Pick<Reading, 'rule' | 'signs'> = { rule: 'no-agent-process', signs: [] };

export type Explanation = Pick<
  Reading,
  'kind' | 'state' | 'draft' | 'queued' | 'question' | 'rule' | 'signs'
> &
  Pick<Agent, 'stuck'> & { name: string | null; pane: string | null } & Fit;

/** What fits a frame in a profile, and what nearly does. */
interface Fit {
  matches: ProfileMatch[];
  misses: ProfileMiss[];
}

const NO_FIT: Fit = { matches: [], misses: [] };

export interface Explained {
  explanation: Explanation;
  /** Undefined for a pane with no agent, and for one that was read as another kind. */
  agent?: Agent | undefined;
  /** Undefined for an agent that has exited, once its pane has gone too. */
  frame?: Frame | undefined;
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
  const fit = observation ? fitOf(observation.profile, observation.frame, observation.reading) : NO_FIT;
  return { agent, frame, explanation: { ...agent, rule, signs, ...fit } };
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
  const fit = profile ? fitOf(profile, frame, reading) : NO_FIT;
  const read = { kind, state, draft, queued, question, rule, signs };
  return { frame, explanation: { name: null, pane, ...read, stuck: false, ...fit } };
}

function fitOf(profile: Profile, frame: Frame, reading: Reading): Fit {
  const matches = matchesOf(profile, frame, reading);
  return { matches, misses: nearMisses(profile, frame, reading, matches) };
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
