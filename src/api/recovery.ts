import { ensureCourier } from '../courier/detach.ts';
import { editable } from '../delivery/edit.ts';
import type { Message } from '../delivery/message.ts';
import type { Receipt } from '../delivery/receipt.ts';
import { type GivenTime, readMailOptions, whyDueTooSoon } from '../delivery/request.ts';
import { cleanText } from '../delivery/text.ts';
import { awaitsDelegates, keepsAgent } from '../delivery/work.ts';
import { operatorName } from '../fleet/caller.ts';
import { isTrackedKey } from '../fleet/tracking.ts';
import type { Paused } from '../ledger/pause.ts';
import { type Caller, callerOf, refuseAgents, refuseUnsafeCheck, senderName } from '../machines/caller.ts';
import type { Context } from '../machines/context.ts';
import type { NamedAgent } from '../machines/local/agents.ts';
import { managerFor, noteBrief } from '../machines/local/managers.ts';
import { machineOf } from '../machines/machine.ts';
import { receiptFor, receiptForCaller } from '../machines/receipts.ts';
import { resolveAgents } from '../machines/targets.ts';
import { Refusal } from '../system/errors.ts';
import { refresh } from './follow.ts';

// Stepping in: going on with work that went wrong, stopping a turn, changing planned mail, and pausing.

export interface Changes {
  text?: string | undefined;
  at?: GivenTime | undefined;
  due?: GivenTime | undefined;
  check?: string | undefined;
}

/** Follows up now on a message whose work failed, was interrupted or is unknown. Resolves to the follow-up's receipt. */
export async function resume(context: Context, id: string, text?: string): Promise<Receipt> {
  const { messages } = context.ledger;
  const words = text === undefined ? text : cleanText(text);
  const message = messages.get(messages.get(id).options.continues ?? id);
  const caller = await refuseOthers(context, message.id);
  const { mail } = machineOf(context, message.socket);
  await refresh(context, [message]);
  // Its manager is told again how it ends, and that makes another round.
  if (caller && message.options.manager) {
    const manager = await managerFor(context, caller, { workers: [], recover: message.options.recover });
    context.ledger.db.transaction(() => noteBrief(messages, message.id, manager));
  }
  return receiptForCaller(
    context,
    await mail.resume(messages.get(message.id), { from: senderName(caller), text: words }),
  );
}

/** Stops an agent's turn, and resolves once it was seen to stop. Throws `Unconfirmed` if it was not. */
export async function interrupt(context: Context, target: string): Promise<NamedAgent> {
  const { messages } = context.ledger;
  const { agents, caller } = await resolveAgents(context, target);
  const [agent, ...others] = agents;
  if (!agent || others.length > 0)
    throw new Refusal('ambiguous-target', `${target} names several agents. Interrupt one at a time.`);
  const { key, name, pane, kind } = agent;
  await refresh(context, messages.underWay(key));
  // While a message waits for anything else, a turn that runs is someone else's.
  const running = messages
    .underWay(key)
    .filter((message) => !keepsAgent(message) && !awaitsDelegates(message));
  if (caller && !(running.length > 0 && running.every((message) => isOwn(caller, message))))
    throw new Refusal(
      'not-yours',
      `An agent may interrupt only the turn of its own message, and ${name} runs none.`,
    );
  await machineOf(context, key).interrupt({ key });
  await refresh(context, running);
  return { name, pane, kind };
}

/** Changes a message that was never typed, or a check that has failed, which then runs. Its id and its dependants stay. */
export async function edit(
  context: Context,
  id: string,
  { text, check, ...times }: Changes,
): Promise<Receipt> {
  const { messages } = context.ledger;
  const { options, socket, recipient: name, agent } = messages.get(id);
  const now = Date.now();
  const keptAt = (options.at ?? 0) > now ? options.at : undefined;
  // A time of day in `due` counts from the time at which it goes, be that new or not.
  const { at, due } = readMailOptions(
    { at: times.at ?? keptAt, due: times.due, until: times.at ? options.until : undefined },
    now,
  );
  const fault = (times.at || times.due) && whyDueTooSoon({ at, due: due ?? options.due }, now);
  if (fault) throw new Refusal('usage', fault);
  const changes = {
    text: text === undefined ? text : cleanText(text),
    at: times.at === undefined ? undefined : at,
    due,
    check,
  };
  if (check) await refuseUnsafeCheck(context, [{ name, tracked: isTrackedKey(agent) }]);
  await refuseOthers(context, id);
  await refresh(context, [messages.get(id)]);
  if (Object.values(changes).every((change) => change === undefined))
    return receiptFor(context, editable(messages.get(id)));
  const edited = await machineOf(context, socket).mail.edit(messages.get(id), changes);
  ensureCourier(context, context.serverAt(socket).socket);
  return receiptFor(context, edited);
}

/** Stops this machine's courier from typing anything, and from recovering any work, until `unpause`. */
export function pause({ ledger }: Context): Paused {
  ledger.pause.begin({ at: Date.now(), by: operatorName() });
  return ledger.pause.current() as Paused;
}

/** Resolves to the pause that it has ended, if there was one. */
export async function unpause(context: Context): Promise<Paused | undefined> {
  await refuseAgents(context, 'Only a person may end a pause. Tell the operator that mail waits.');
  const ended = paused(context);
  context.ledger.pause.end();
  ensureCourier(context, context.server.socket);
  return ended;
}

export function paused({ ledger }: Context): Paused | undefined {
  return ledger.pause.current();
}

/** Refuses a caller that is an agent, unless it sent this message. Resolves to the caller. */
export async function refuseOthers(context: Context, id: string): Promise<Caller | undefined> {
  const message = context.ledger.messages.get(id);
  const caller = await callerOf(context);
  if (!caller || isOwn(caller, message)) return caller;
  throw new Refusal(
    'not-yours',
    `${id} is from ${message.sender}, and an agent may act only on its own messages.`,
  );
}

function isOwn({ key }: Caller, { senderKey }: Message): boolean {
  return senderKey === key;
}
