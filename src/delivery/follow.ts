import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../errors.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Survey } from '../fleet/fleet.ts';
import { paneOf } from '../fleet/occupant.ts';
import { hostOf } from '../hosts/address.ts';
import type { Message } from '../ledger/message.ts';
import type { Core } from './core.ts';
import { Courier } from './courier/courier.ts';
import { recipientOf } from './courier/duties.ts';
import { leftoverIn } from './leftover.ts';
import { settleOrphans } from './send/deliver.ts';
import { isOpen } from './status.ts';

const FOLLOW_MS = 100;
/** Each look at a host starts ssh here, and readback there. */
const FOLLOW_REMOTE_MS = 1000;
const DOUBT_LIMIT_MS = 10_000;

/** Every agent and its screen. Receipts move on with whatever evidence the screens hold. */
export async function survey(core: Core): Promise<Survey> {
  const { messages } = core.ledger;
  // Asked first: an agent that is typed into after the survey began may not be in it, and has not gone.
  const watched = messages.watchedAgents(core.tmux.socket);
  const seen = await core.fleet.survey();
  await Promise.all(watched.map((key) => core.witness.observe(key, seen.sightings.get(key))));
  for (const [key, mail] of groupBy(
    core.openMail(),
    (message) => recipientOf(message, seen.agents)?.key ?? '',
  )) {
    const sighting = seen.sightings.get(key);
    if (sighting) core.readCodes.check(mail, sighting);
  }
  const withDraftId = (agent: Agent): Agent => {
    const sighting = seen.sightings.get(agent.key);
    const leftover = sighting && leftoverIn(messages, sighting);
    return leftover ? { ...agent, draftId: leftover.id } : agent;
  };
  return { ...seen, agents: seen.agents.map(withDraftId) };
}

/**
 * One look for new evidence at the recipients of these messages. Where tmux or a host cannot be reached, receipts stay
 * as they are: the ledger can still be read.
 */
export async function refresh(core: Core, messages: Message[]): Promise<void> {
  await settled(
    [...groupBy(messages, ({ socket }) => socket)].map(async ([socket, onServer]) => {
      const host = hostOf(socket);
      if (host) return core.config.hosts && (await import('../hosts/settle.ts')).settle(core, host, onServer);
      const there = core.at(socket);
      await settleOrphans(there);
      await settled(
        [...groupBy(onServer, ({ agent }) => agent)].map(async ([key, mail]) => {
          const sighting = await there.fleet.look({ key, pane: paneOf(key) });
          await there.witness.observe(key, sighting);
          if (sighting)
            there.readCodes.check(
              mail.filter(({ status }) => isOpen(status)),
              sighting,
            );
        }),
      );
    }),
  );
}

/** Looks again. For `waitMs` it goes on looking, as a courier, until all are delivered; and after that while one is in doubt. */
export async function follow(
  core: Core,
  ids: string[],
  waitMs = 0,
  signal?: AbortSignal,
): Promise<Message[]> {
  const current = (): Message[] => ids.map((id) => core.ledger.messages.get(id));
  if (waitMs > 0) {
    const deadline = Date.now() + waitMs;
    const isOver = (): boolean =>
      Date.now() >= deadline || Boolean(signal?.aborted) || !current().some(({ status }) => isOpen(status));
    const local = current().find(({ options }) => !options.remote);
    const remote = (): Message[] => current().filter(({ options }) => options.remote);
    await Promise.all([
      local && actAsCourier(core.at(local.socket), isOver),
      followRemote(core, remote, isOver),
    ]);
  }

  const limit = Date.now() + DOUBT_LIMIT_MS;
  const isInDoubt = ({ id, status, socket }: Message): boolean =>
    status === 'pending' && core.at(socket).witness.doubts(id);
  for (;;) {
    await refresh(
      core,
      current().filter(({ status }) => status !== 'delivered'),
    );
    if (core.ledger.db.readOnly || Date.now() > limit || !current().some(isInDoubt)) return current();
    await sleep(FOLLOW_MS);
  }
}

async function actAsCourier(core: Core, isOver: () => boolean): Promise<void> {
  const courier = new Courier(core);
  try {
    while (!isOver()) {
      await settled([survey(core).then((seen) => courier.round(seen))]);
      if (!isOver()) await sleep(FOLLOW_MS);
    }
  } finally {
    await courier.resign();
  }
}

async function followRemote(core: Core, mail: () => Message[], isOver: () => boolean): Promise<void> {
  while (!isOver() && mail().some(({ status }) => isOpen(status))) {
    await refresh(core, mail());
    if (!isOver()) await sleep(FOLLOW_REMOTE_MS);
  }
}

/** Waits for all, and passes over the failures that are the world's and not ours. */
async function settled(work: Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(work)) {
    if (result.status === 'rejected' && !(result.reason instanceof Failure)) throw result.reason;
  }
}

function groupBy(messages: Message[], keyOf: (message: Message) => string): Map<string, Message[]> {
  const groups = new Map<string, Message[]>();
  for (const message of messages) {
    const key = keyOf(message);
    if (!groups.get(key)?.push(message)) groups.set(key, [message]);
  }
  return groups;
}
