import { callerAmong } from '../fleet/caller.ts';
import type { Message } from '../message/message.ts';
import type { Receipt } from '../message/receipt.ts';
import { recipientOf } from '../message/recipient.ts';
import { liveOrKnownAgents } from './shared/agents.ts';
import type { Context } from './shared/context.ts';
import { receiptFor } from './shared/receipts.ts';
import { refresh } from './shared/refresh.ts';
import { addresseesOf } from './shared/targets.ts';

/** The undelivered messages, oldest first: those to `target`, or an agent's own when an agent asks, or all. */
export async function inbox(context: Context, target?: string): Promise<Receipt[]> {
  // The mail of one local agent must not wait on a host.
  const isLocal = target !== undefined && !/[:*?]/.test(target);
  await refresh(
    context,
    context.ledger.messages.open().filter(({ progress }) => !(isLocal && progress.remote)),
  );
  const mail = await (target === undefined ? callersMail(context) : mailTo(context, target));
  return mail.map((message) => receiptFor(context, message));
}

async function mailTo(context: Context, target: string): Promise<Message[]> {
  const { isNamed, keys } = await addresseesOf(context, target);
  return context.ledger.messages
    .open()
    .filter(({ recipient, agent }) => isNamed(recipient) || keys.includes(agent));
}

async function callersMail({ ledger, server }: Context): Promise<Message[]> {
  const { messages } = ledger;
  if (messages.open().length === 0) return [];
  const { agents, areLive } = await liveOrKnownAgents(ledger, server);
  // A sandbox can hide the agent's process as well as tmux. The pane is then enough to choose a list by.
  const pane = areLive ? undefined : process.env.TMUX_PANE;
  const caller =
    callerAmong(agents) ?? agents.find((agent) => agent.pane === pane && agent.state !== 'exited');
  return caller
    ? messages.openOn(server.socket).filter((message) => recipientOf(message, agents) === caller)
    : messages.open();
}
