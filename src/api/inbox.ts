import type { Message } from '../delivery/message.ts';
import type { Receipt } from '../delivery/receipt.ts';
import { type Addressee, recipientOf } from '../delivery/recipient.ts';
import { daemonInEnvironment, originAmong } from '../fleet/caller.ts';
import { Refusal } from '../system/errors.ts';
import { liveOrKnownAgents } from './shared/agents.ts';
import { callerAmong } from './shared/caller.ts';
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

async function callersMail(context: Context): Promise<Message[]> {
  const { ledger, server } = context;
  const { messages } = ledger;
  if (messages.open().length === 0) return [];
  const { agents, areLive } = await liveOrKnownAgents(ledger, server);
  const origin = originAmong(agents, context.profiles);
  // A sandbox can hide the agent's process as well as tmux. The pane is then enough to choose a list by, except
  // under a daemon, which gives every agent's tools the pane of the first.
  const isSandboxed = origin.is === 'hidden' || (origin.is === 'operator' && !areLive);
  const kind = isSandboxed ? daemonInEnvironment(context.profiles) : undefined;
  const caller = await callerAmong(
    context,
    agents,
    kind ? { is: 'unnamed', kind, branch: undefined } : origin,
  );
  const mailOf = ({ key }: Pick<Addressee, 'key'>): Message[] =>
    messages.openOn(server.socket).filter((message) => recipientOf(message, agents)?.key === key);
  if (caller?.agent) return mailOf(caller.agent);
  const live = agents.filter(({ state }) => state !== 'exited');
  if (caller) {
    const candidates = live.filter((agent) => agent.kind === caller.kind);
    if (candidates.some((agent) => mailOf(agent).length > 0)) throw unknownCaller(caller.kind, candidates);
    return [];
  }
  const inPane = isSandboxed && live.find(({ pane }) => pane === process.env.TMUX_PANE);
  return inPane ? mailOf(inPane) : messages.open();
}

function unknownCaller(kind: string, candidates: Addressee[]): Refusal {
  const names = candidates.map(({ name }) => name).join(', ');
  return new Refusal(
    'unknown-caller',
    `Cannot tell which agent is asking, since ${kind} runs its tools in a shared daemon. Ask for your inbox by name, as in \`readback inbox NAME\`. The ${kind} agents here are: ${names}.`,
  );
}
