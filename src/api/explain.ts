import { classify, classifyAs } from '../agents/classify.ts';
import { type Match, matchesOf } from '../agents/matches.ts';
import type { Reading } from '../agents/reading.ts';
import { survey } from '../courier/survey.ts';
import type { Agent } from '../fleet/agent.ts';
import { captureFrame } from '../fleet/pane-frame.ts';
import { panesNamed, resolvePane } from '../fleet/pane-targets.ts';
import { Profiles } from '../fleet/profiles.ts';
import { agentsOrRefuse, NoSuchTarget, resolveTarget } from '../fleet/targets.ts';
import type { Frame } from '../system/ansi/frame.ts';
import type { Pane } from '../system/tmux/panes.ts';
import type { Context } from './shared/context.ts';
import { withoutGroupOfOne } from './shared/groups.ts';
import { profileNamed } from './shared/kinds.ts';

const EXITED: Pick<Reading, 'rule' | 'signs'> = { rule: 'no-agent-process', signs: [] };

export type Explanation = Pick<
  Reading,
  'kind' | 'state' | 'draft' | 'queued' | 'question' | 'rule' | 'signs'
> &
  Pick<Agent, 'stuck'> & { name: string | null; pane: string | null; matches: Match[] };

interface Explained {
  explanation: Explanation;
  /** Undefined for an agent that has exited, once its pane has gone too. */
  frame: Frame | undefined;
}

/** Which rule gave an agent its state. The target may also name a pane with no agent. `as` reads it as that kind. */
export async function explain(context: Context, given: string, as?: string): Promise<Explained> {
  const { fleet, sender, tmux } = context.server;
  const target = await withoutGroupOfOne(context, given);
  const { agents, observations, otherPanes, noServer } = await survey(fleet, sender);
  const found = agentOrPane(target, agentsOrRefuse({ agents, noServer }), otherPanes);
  const agent = 'key' in found ? found : undefined;
  const id = 'key' in found ? found.pane : found.id;
  const observation = agent && observations.get(agent.key);
  const isOtherPane = otherPanes.some((pane) => pane.id === id);
  const frame = observation?.frame ?? (isOtherPane ? await captureFrame(tmux, id) : undefined);
  // An agent's own reading also knows what no frame shows, such as Cline's status file or an open editor.
  const isReadAnew = as === undefined ? !agent : as !== observation?.profile.kind;
  if (frame && isReadAnew) return explainFrame(context.profiles, frame, as, id);
  if (!agent) throw new NoSuchTarget(target, `${id} has just closed.`);
  const { rule, signs } = observation?.reading ?? EXITED;
  const matches = observation ? matchesOf(observation.profile, observation.frame, observation.reading) : [];
  return { frame, explanation: { ...agent, rule, signs, matches } };
}

function agentOrPane(target: string, agents: Agent[], otherPanes: Pane[]): Agent | Pane {
  try {
    return resolveTarget(target, agents);
  } catch (error) {
    if (!(error instanceof NoSuchTarget) || panesNamed(target, otherPanes).length === 0) throw error;
    return resolvePane(target, otherPanes);
  }
}

/** The same for a saved frame, which needs neither tmux nor the ledger. */
export async function explainSaved(frame: Frame, as?: string): Promise<Explained> {
  return explainFrame(await new Profiles().load(), frame, as);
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
  return {
    frame,
    explanation: {
      name: null,
      pane,
      kind,
      state,
      draft,
      stuck: false,
      queued,
      question,
      rule,
      signs,
      matches,
    },
  };
}
