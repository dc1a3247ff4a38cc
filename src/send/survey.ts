import type { Agent } from '../fleet/agent.ts';
import type { Fleet, Survey } from '../fleet/fleet.ts';
import { groupBy } from '../group-by.ts';
import { isOnItsWay } from '../message/progress.ts';
import { recipientOf } from '../message/recipient.ts';
import { hasArrived, leftoverIn } from './leftover.ts';
import { observe } from './observe.ts';
import { followTurns } from './outcomes.ts';
import { advancePlans } from './plans.ts';
import type { Sender } from './sender.ts';

export interface SurveyOptions {
  /** The agents with open mail or a turn to follow will do. */
  mayBePartial?: boolean;
}

/** Every agent and its screen. Receipts move on with whatever evidence the screens hold. */
export async function survey(
  fleet: Fleet,
  sender: Sender,
  { mayBePartial }: SurveyOptions = {},
): Promise<Survey> {
  const { socket, store } = sender;
  // Asked first: an agent that is typed into after the survey began may not be in it, and has not gone.
  const tracked = store.messages.trackedAgents(socket);
  const underWay = store.messages.agentsUnderWay(socket);
  const withMail = (agents: Agent[]): Set<string> => {
    const open = store.messages.openOn(socket);
    const recipients = open.flatMap((message) => [
      message.agent,
      recipientOf(message, agents)?.key ?? message.agent,
    ]);
    return new Set([...tracked, ...underWay, ...recipients]);
  };
  const seen = (mayBePartial && (await fleet.surveyOnly(withMail))) || (await fleet.survey());
  const unread = groupBy(store.messages.openOn(socket), (message) => recipientOf(message, seen.agents)?.key);
  const keys = new Set([...tracked, ...[...seen.observations.keys()].filter((key) => unread.has(key))]);
  await Promise.all(
    [...keys].map((key) => observe(sender, key, seen.observations.get(key), unread.get(key))),
  );
  for (const key of new Set([...underWay, ...keys])) followTurns(sender, key, seen.observations.get(key));
  advancePlans(sender, seen.agents);
  const withDraftId = (agent: Agent): Agent => {
    const observation = seen.observations.get(agent.key);
    const leftover = observation && leftoverIn(store.messages, observation);
    if (!leftover) return agent;
    // Cursor keeps a queued or delivered message in its box for as long as the turn runs.
    const isHeld = agent.state === 'busy' && (isOnItsWay(leftover.progress.status) || hasArrived(leftover));
    return { ...agent, draftId: leftover.id, stuck: agent.stuck && !isHeld };
  };
  return { ...seen, agents: seen.agents.map(withDraftId) };
}
