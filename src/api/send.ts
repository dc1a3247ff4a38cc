import { withCrashGuard } from '../courier/detach.ts';
import { deliver, deliverAgain } from '../delivery/deliver.ts';
import type { Message } from '../delivery/message.ts';
import { isOpen, isPlanned } from '../delivery/progress.ts';
import type { Receipt } from '../delivery/receipt.ts';
import { recipientOf } from '../delivery/recipient.ts';
import { paneRoute, type Recorded, record } from '../delivery/record.ts';
import type { SendRequest } from '../delivery/request.ts';
import { cleanText } from '../delivery/text/clean.ts';
import { awaitsCourier, olderMail } from '../delivery/waiting.ts';
import type { Agent } from '../fleet/agent.ts';
import { featuresFor } from '../machines/features.ts';
import { advancePlans } from '../plans/advance.ts';
import { oneLine } from '../system/ansi/plain.ts';
import { ifBusyFor } from '../system/config/settings.ts';
import { checkAfter } from './shared/after.ts';
import { type Caller, senderName } from './shared/caller.ts';
import type { Context } from './shared/context.ts';
import { afterSending, type FollowOptions, follow } from './shared/follow.ts';
import { checkHosts, loadHosts } from './shared/hosts.ts';
import { noteGreenShown, receiptFor } from './shared/receipts.ts';
import { agentsByKey, resolve } from './shared/targets.ts';

export interface SendOptions
  extends Omit<SendRequest, 'text' | 'from' | 'senderKey' | 'replyTo'>,
    FollowOptions {
  /** By default the agent that runs this process, else the user. */
  from?: string | undefined;
  /** Another readback sends it, under an idempotency key that is unique whoever the sender is. */
  isForwarded?: boolean;
  /** It is an `ask`, which a host that follows no turns could never answer. */
  wantsAnswer?: boolean | undefined;
  /** Called once the messages are safe in the ledger. */
  onRecorded?: ((receipts: Receipt[]) => void) | undefined;
}

/** Sends to a target, or to a list of agents' keys. If it throws, nothing was recorded or typed. */
export async function send(
  context: Context,
  to: string | string[],
  text: string,
  options: SendOptions = {},
): Promise<Receipt[]> {
  // Bad text is refused before tmux or any host is asked.
  const cleaned = cleanText(text);
  const { agents, caller } =
    typeof to === 'string' ? await resolve(context, to) : { agents: await agentsByKey(context, to) };
  return sendTo(context, agents, cleaned, options, caller);
}

/** The rest of a send, once its text is cleaned and its recipients are found. */
export async function sendTo(
  context: Context,
  agents: Agent[],
  text: string,
  options: SendOptions,
  caller?: Caller,
): Promise<Receipt[]> {
  const { ledger, server } = context;
  await checkAfter(context, agents, options.after);
  await checkHosts(context, agents, featuresFor(options));
  const from = oneLine(options.from ?? '') || senderName(caller);
  const senderKey = options.isForwarded ? null : caller && !options.from ? caller.key : `name:${from}`;
  const sent = await withCrashGuard(ledger, server.socket, async () => {
    const recorded = await recordFor(context, agents, {
      ...options,
      text,
      from,
      senderKey,
      replyTo: caller?.agent?.name,
    });
    options.onRecorded?.(recorded.map(({ message, repeat }) => receiptFor(context, message, repeat)));
    for (const watch of context.watches) watch.refresh();
    return deliverAll(context, recorded, agents);
  });
  const messages = sent.map(({ message }) => message);
  const ids = messages.map(({ id }) => id);
  const settled = options.waitMs ? await follow(context, ids, options).catch(() => messages) : messages;
  noteGreenShown(ledger, settled);
  for (const { id, progress } of settled) if (isOpen(progress.status)) context.sentHere.add(id);
  return settled.map((message, index) => receiptFor(context, message, sent[index]?.repeat));
}

async function recordFor(
  { config, ledger, server }: Context,
  agents: Agent[],
  request: SendRequest,
): Promise<Recorded[]> {
  const hosts = agents.some(({ host }) => host) ? await loadHosts() : undefined;
  const routes = agents.map((agent) => {
    const asked = { ...request, ifBusy: request.ifBusy ?? ifBusyFor(config, agent.kind) };
    return hosts && agent.host
      ? hosts.hostRoute(ledger, agent.host, agent, asked)
      : paneRoute(ledger, server.sender, agent, asked);
  });
  return record(ledger, routes, request);
}

function deliverAll(context: Context, recorded: Recorded[], agents: Agent[]): Promise<Recorded[]> {
  const { config, ledger, server } = context;
  const remote = recorded.flatMap(({ message, repeat }) =>
    message.progress.remote && !repeat ? message : [],
  );
  const forwarded =
    remote.length > 0 && loadHosts().then((hosts) => hosts.forwardAll(config, ledger, remote, agents));
  async function deliverOne({ message, repeat }: Recorded): Promise<Message> {
    if (repeat) return resumeRepeat(context, message, agents).catch(() => message);
    if (!message.progress.remote)
      return isPlanned(message.progress)
        ? sendIfDue(context, message, agents)
        : deliver(server.sender, message);
    await forwarded;
    return ledger.messages.get(message.id);
  }
  return Promise.all(recorded.map(async (each) => ({ ...each, message: await deliverOne(each) })));
}

/** A message that is to follow others goes at once if they have all been answered. */
async function sendIfDue({ ledger, server }: Context, planned: Message, agents: Agent[]): Promise<Message> {
  advancePlans(server.sender);
  const message = ledger.messages.get(planned.id);
  const agent = recipientOf(message, agents);
  const isFirst = olderMail(ledger.messages.openOn(server.socket), message, Date.now()).length === 0;
  const mayGo = agent && isFirst && awaitsCourier(message, Date.now()) && !message.options.noType;
  return (mayGo ? await deliverAgain(server.sender, message, agent, 'its sender') : undefined) ?? message;
}

/** A repeat reports on the first message, and types it if that never happened and no courier will do it. */
async function resumeRepeat(context: Context, first: Message, agents: Agent[]): Promise<Message> {
  const { ledger, server } = context;
  const message = await afterSending(context, first.id);
  if (message.progress.remote || message.options.noType) return message;
  const mayGo = awaitsCourier(message, Date.now()) && !ledger.roles.isCourierRunning(server.socket);
  const agent = mayGo ? recipientOf(message, agents) : undefined;
  return (agent && (await deliverAgain(server.sender, message, agent, 'a repeat'))) ?? message;
}
