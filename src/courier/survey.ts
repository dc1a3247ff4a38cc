import { recipientOf } from '../delivery/address.ts';
import { settleOrphans } from '../delivery/deliver.ts';
import { hasArrived, leftoverIn } from '../delivery/evidence/location.ts';
import { STEADY_MS } from '../delivery/evidence/screen.ts';
import { observe } from '../delivery/evidence.ts';
import type { Message } from '../delivery/message.ts';
import { followTurns } from '../delivery/outcomes.ts';
import { isOnItsWay, isOpen } from '../delivery/progress.ts';
import type { Sender } from '../delivery/sender.ts';
import type { Agent } from '../fleet/agent.ts';
import { paneOf } from '../fleet/agent-process.ts';
import type { Fleet, Survey } from '../fleet/fleet.ts';
import { advancePlans } from '../plans/next.ts';
import { groupBy } from '../system/collections.ts';
import { ignoreFailure } from '../system/errors.ts';
import { LAYOUT_MS } from '../turns/judge.ts';

/** Every agent and its screen. Receipts move on with whatever evidence the screens hold. */
export async function survey(fleet: Fleet, sender: Sender): Promise<Survey> {
  const { socket, store } = sender;
  // Asked first: an agent that is typed into after the survey began may not be in it, and has not gone.
  const awaiting = store.messages.agentsAwaitingEvidence(socket);
  const underWay = store.messages.agentsUnderWay(socket);
  const seen = await fleet.survey();
  const unread = groupBy(store.messages.openOn(socket), (message) => recipientOf(message, seen.agents)?.key);
  const keys = new Set([...awaiting, ...[...seen.observations.keys()].filter((key) => unread.has(key))]);
  await Promise.all(
    [...keys].map((key) => observe(sender, key, seen.observations.get(key), unread.get(key))),
  );
  const goneWrong = store.messages
    .mayGoOn()
    .map(({ agent }) => agent)
    .filter((key) => seen.observations.has(key));
  for (const key of new Set([...underWay, ...goneWrong, ...keys]))
    followTurns(sender, key, seen.observations.get(key));
  advancePlans(sender, seen.agents);
  const withDraftId = (agent: Agent): Agent => {
    const observation = seen.observations.get(agent.key);
    const leftover = observation && leftoverIn(store.messages, observation);
    if (!leftover) return agent;
    // Cursor keeps a queued or delivered message in its box for as long as the turn runs.
    const isHeld = agent.state === 'busy' && (isOnItsWay(leftover.progress.status) || hasArrived(leftover));
    return { ...agent, draftId: leftover.id, stuck: agent.stuck && !isHeld };
  };
  const work = groupBy(store.messages.underWay(), ({ agent }) => agent);
  return { ...seen, agents: seen.agents.map((agent) => withWork(withDraftId(agent), work.get(agent.key))) };
}

/** Only its messages know that an agent has stalled, or waits for a check or a follow-up. */
function withWork(agent: Agent, underWay: Message[] = []): Agent {
  const all = underWay.flatMap(({ progress }) => (progress.status === 'delivered' ? progress : []));
  const heldUp = all.findLast(({ stall }) => stall) ?? all.findLast(({ waitsFor }) => waitsFor);
  // Work that waits in the background says nothing of a later turn that is running.
  if (!heldUp || (agent.state === 'busy' && heldUp !== all.at(-1) && !heldUp.stall)) return agent;
  const { waitsFor, resumesAt, stall, progressAt } = heldUp;
  return { ...agent, waitsFor, resumesAt, stall, progressAt: stall && progressAt };
}

/** Looks for new evidence at the recipients of these messages, and at no other pane. */
export async function recheck(fleet: Fleet, sender: Sender, messages: Message[]): Promise<void> {
  await settleOrphans(sender);
  // After a restart, the turn of a follow-up runs in another process than that of its first message.
  const followUps = sender.store.messages.findAll(messages.flatMap(({ options }) => options.followUps ?? []));
  const byAgent = [...groupBy([...messages, ...followUps], ({ agent }) => agent)];
  const left = await Promise.all(
    byAgent.map(([key, mail]) => recheckAgent(sender, key, mail).catch(ignoreFailure)),
  );
  advancePlans(sender);
  const unread = left.flatMap((mail) => mail ?? []);
  if (unread.length === 0 || sender.store.db.readOnly) return;

  // An agent that was started again may have read the mail of the one before.
  const { agents } = await fleet.listAgents();
  await Promise.all(
    [...groupBy(unread, (message) => recipientOf(message, agents))].map(async ([successor, mail]) => {
      const observation = successor && (await fleet.look(successor));
      if (observation) await observe(sender, observation.key, observation, mail);
    }),
  );
}

/** Returns the open mail of an agent that has gone. */
async function recheckAgent(sender: Sender, key: string, mail: Message[]): Promise<Message[]> {
  const { clock, panes, store } = sender;
  const unread = mail.filter(({ progress }) => isOpen(progress.status));
  const lookOnce = async (): Promise<Message[]> => {
    const observation = await panes.look({ key, pane: paneOf(key) });
    await observe(sender, key, observation, unread);
    followTurns(sender, key, observation);
    return observation ? [] : unread;
  };
  let left = await lookOnce();
  const needsSecondLook = store.messages
    .awaitingEvidence(key)
    .some(({ progress }) => progress.paste?.recent?.provisionalEchoTick !== undefined);
  if (needsSecondLook) {
    await clock.sleep(STEADY_MS + 1);
    left = await lookOnce();
  }
  if (!mail.some(({ id }) => panes.turns.isSettling(id))) return left;
  await clock.sleep(LAYOUT_MS + 1);
  return lookOnce();
}
