import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../errors.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Survey } from '../fleet/fleet.ts';
import { paneOf } from '../fleet/occupant.ts';
import type { Message } from '../ledger/message.ts';
import type { Core } from './core.ts';
import { leftoverIn } from './leftover.ts';
import { settleOrphans } from './send/deliver.ts';
import { isOpen } from './status.ts';

const FOLLOW_MS = 100;

/** Every agent and its screen. Receipts move on with whatever evidence the screens hold. */
export async function survey(core: Core): Promise<Survey> {
  const { messages } = core.ledger;
  // Asked first: an agent that is typed into after the survey began may not be in it, and has not gone.
  const watched = messages.watchedAgents(core.tmux.socket);
  const seen = await core.fleet.survey();
  await Promise.all(watched.map((key) => core.witness.observe(key, seen.sightings.get(key))));
  const withDraftId = (agent: Agent): Agent => {
    const sighting = seen.sightings.get(agent.key);
    return { ...agent, draftId: (sighting && leftoverIn(messages, sighting)?.id) ?? null };
  };
  return { ...seen, agents: seen.agents.map(withDraftId) };
}

/**
 * One look for new evidence at the recipients of these messages. Where tmux cannot be reached, receipts stay
 * as they are: the ledger can still be read.
 */
export async function refresh(core: Core, messages: Message[]): Promise<void> {
  const looks = [...new Set(messages.map(({ socket }) => socket))].map(async (socket) => {
    const there = core.at(socket);
    await settleOrphans(there);
    const keys = new Set(
      messages.filter((message) => message.socket === socket && message.watch).map(({ agent }) => agent),
    );
    await Promise.all(
      [...keys].map(async (key) =>
        there.witness.observe(key, await there.fleet.look({ key, pane: paneOf(key) })),
      ),
    );
  });
  for (const result of await Promise.allSettled(looks)) {
    if (result.status === 'rejected' && !(result.reason instanceof Failure)) throw result.reason;
  }
}

/** Looks again, and goes on looking while a message is open and there is time, or while its standing is in doubt. */
export async function follow(core: Core, ids: string[], waitMs = 0): Promise<Message[]> {
  const deadline = Date.now() + waitMs;
  const current = (): Message[] => ids.map((id) => core.ledger.messages.get(id));
  const isUnsettled = ({ id, status, socket }: Message): boolean =>
    (isOpen(status) && Date.now() < deadline) ||
    (status === 'pending' &&
      !core.ledger.db.readOnly &&
      core.at(socket).witness.doubts(id) &&
      Date.now() < deadline + 10_000);
  for (;;) {
    await refresh(
      core,
      current().filter(({ status }) => status !== 'delivered'),
    );
    if (!current().some(isUnsettled)) return current();
    await sleep(FOLLOW_MS);
  }
}
