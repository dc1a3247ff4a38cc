import { classify } from '../agents/classify.ts';
import type { Reading } from '../agents/reading.ts';
import type { Agent } from '../fleet/agent.ts';
import { agentsOrRefuse } from '../fleet/fleet.ts';
import { resolveTarget } from '../fleet/targets.ts';
import type { Frame } from '../screen/frame.ts';
import { survey } from '../send/survey.ts';
import type { Context } from './shared/context.ts';
import { withoutGroupOfOne } from './shared/groups.ts';

const EXITED: Pick<Reading, 'rule' | 'signs'> = { rule: 'no-agent-process', signs: [] };

export type Explanation = Pick<
  Reading,
  'kind' | 'state' | 'draft' | 'queued' | 'question' | 'rule' | 'signs'
> &
  Pick<Agent, 'stuck'> & { name: string | null; pane: string | null };

interface Explained {
  explanation: Explanation;
  /** Undefined for an agent that has exited. */
  frame: Frame | undefined;
}

/** Which rule gave an agent its state. The target may also be the id of a pane in which no agent was found. */
export async function explain(context: Context, given: string): Promise<Explained> {
  const { fleet, sender } = context.server;
  const target = await withoutGroupOfOne(context, given);
  const { agents, observations, otherPanes, noServer } = await survey(fleet, sender);
  const isOtherPane =
    otherPanes.some(({ id }) => id === target) && !agents.some(({ pane }) => pane === target);
  const otherFrame = isOtherPane ? await fleet.frameOf(target) : undefined;
  if (otherFrame) return explainFrame(otherFrame, target);
  const agent = resolveTarget(target, agentsOrRefuse({ agents, noServer }));
  const observation = observations.get(agent.key);
  const { rule, signs } = observation?.reading ?? EXITED;
  return { frame: observation?.frame, explanation: { ...agent, rule, signs } };
}

/** The same for a saved frame, which needs neither tmux nor the ledger. */
export function explainFrame(frame: Frame, pane: string | null = null): Explained {
  const { kind, state, draft, queued, question, rule, signs } = classify(frame);
  return {
    frame,
    explanation: { name: null, pane, kind, state, draft, stuck: false, queued, question, rule, signs },
  };
}
