import { ignoreFailure } from '../errors.ts';
import { paneOf } from '../fleet/agent-process.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { LAYOUT_MS } from '../fleet/turns/follower.ts';
import { groupBy } from '../group-by.ts';
import { STEADY_MS } from '../message/evidence/screen/screen.ts';
import type { Message } from '../message/message.ts';
import { isOpen } from '../message/progress.ts';
import { recipientOf } from '../message/recipient.ts';
import { observe } from './observe.ts';
import { settleOrphans } from './orphans.ts';
import { followTurns } from './outcomes.ts';
import { advancePlans } from './plans.ts';
import type { Sender } from './sender.ts';

/** Looks for new evidence at the recipients of these messages, and at no other pane. */
export async function recheck(fleet: Fleet, sender: Sender, messages: Message[]): Promise<void> {
  await settleOrphans(sender);
  const byAgent = [...groupBy(messages, ({ agent }) => agent)];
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
    .tracked(key)
    .some(({ progress }) => progress.copy?.recent?.provisionalEchoTick !== undefined);
  if (needsSecondLook) {
    await clock.sleep(STEADY_MS + 1);
    left = await lookOnce();
  }
  if (!mail.some(({ id }) => panes.turns.isSettling(id))) return left;
  await clock.sleep(LAYOUT_MS + 1);
  return lookOnce();
}
