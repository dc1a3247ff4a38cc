import type { Agent } from '../fleet/agent.ts';
import type { Survey } from '../fleet/fleet.ts';
import { groupBy } from '../group-by.ts';
import type { Core } from './core.ts';
import { recipientOf } from './courier/duties.ts';
import { leftoverIn } from './leftover.ts';

/** Every agent and its screen. Receipts move on with whatever evidence the screens hold. */
export async function survey(core: Core): Promise<Survey> {
  const { messages } = core.ledger;
  // Asked first: an agent that is typed into after the survey began may not be in it, and has not gone.
  const watched = messages.watchedAgents(core.tmux.socket);
  const seen = await core.fleet.survey();
  await Promise.all(watched.map((key) => core.witness.observe(key, seen.sightings.get(key))));
  for (const [agent, mail] of groupBy(core.openMail(), (message) => recipientOf(message, seen.agents))) {
    const sighting = agent && seen.sightings.get(agent.key);
    if (sighting) core.readCodes.check(mail, sighting);
  }
  const withDraftId = (agent: Agent): Agent => {
    const sighting = seen.sightings.get(agent.key);
    const leftover = sighting && leftoverIn(messages, sighting);
    return leftover ? { ...agent, draftId: leftover.id } : agent;
  };
  return { ...seen, agents: seen.agents.map(withDraftId) };
}
