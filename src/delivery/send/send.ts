import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent } from '../../fleet/agent.ts';
import { agentsOrRefuse } from '../../fleet/fleet.ts';
import { resolveTargets } from '../../fleet/targets.ts';
import { mayNameHost } from '../../hosts/address.ts';
import type { Message } from '../../ledger/message.ts';
import { oneLine } from '../../screen/plain.ts';
import { callerAmong, operatorName } from '../caller.ts';
import type { Core } from '../core.ts';
import { ensureCourier, withUnderstudy } from '../courier/detach.ts';
import { awaitsCourier, recipientOf } from '../courier/duties.ts';
import { isCourierRunning } from '../courier/election.ts';
import { follow } from '../follow.ts';
import { type Receipt, receiptOf } from '../receipt.ts';
import { isOpen } from '../status.ts';
import { cleanText } from '../text/clean.ts';
import { deliver } from './deliver.ts';
import { type Letter, type Recorded, record } from './record.ts';
import { reopen } from './reopen.ts';

export interface SendOptions extends Omit<Letter, 'text' | 'from'> {
  /** By default the agent that runs this process, else the user. */
  from?: string | undefined;
  /** Go on watching for this long, until every message is delivered. */
  waitMs?: number | undefined;
  /** Ends that wait early. A send itself is never cut short. */
  signal?: AbortSignal | undefined;
  /** Called once the messages are safe in the ledger. */
  onRecorded?: ((receipts: Receipt[]) => void) | undefined;
}

/** Sends to the agents that a target names. If it throws, nothing was recorded or typed. */
export async function send(
  core: Core,
  target: string,
  text: string,
  options: SendOptions = {},
): Promise<Receipt[]> {
  // Bad text is refused before tmux or any host is asked.
  const cleaned = cleanText(text);
  const { recipients, caller } = await address(core, target);
  return sendTo(core, recipients, cleaned, {
    ...options,
    from: options.from ?? caller?.name,
    replyTo: caller?.name,
  });
}

async function address(core: Core, target: string): Promise<{ recipients: Agent[]; caller?: Agent }> {
  if (mayNameHost(core.config, target)) {
    const [agents, { resolveAcross }] = await Promise.all([
      core.localAgents(),
      import('../../hosts/targets.ts'),
    ]);
    const caller = callerAmong(agents);
    return { recipients: await resolveAcross(core, target, agents, caller?.key), caller };
  }
  const agents = agentsOrRefuse(await core.fleet.roll());
  const caller = callerAmong(agents);
  return { recipients: resolveTargets(target, agents, caller?.key), caller };
}

export async function sendTo(
  core: Core,
  recipients: Agent[],
  text: string,
  options: SendOptions = {},
): Promise<Receipt[]> {
  const sent = await withUnderstudy(core, () => recordAndDeliver(core, recipients, cleanText(text), options));
  const messages = sent.map(({ message }) => message);
  const ids = messages.map(({ id }) => id);
  const settled = options.waitMs
    ? await follow(core, ids, options.waitMs, options.signal).catch(() => messages)
    : messages;
  return settled.map((message, index) => receiptOf(core, message, sent[index]?.repeat));
}

async function recordAndDeliver(
  core: Core,
  recipients: Agent[],
  text: string,
  options: SendOptions,
): Promise<Recorded[]> {
  const from = oneLine(options.from ?? '') || operatorName();
  const recorded = record(core, recipients, { ...options, text, from });
  options.onRecorded?.(recorded.map(({ message, repeat }) => receiptOf(core, message, repeat)));

  const remote = recorded.flatMap(({ message, repeat }) =>
    message.options.remote && !repeat ? message : [],
  );
  const forwarded =
    remote.length > 0 &&
    import('../../hosts/mail.ts').then(({ dispatch }) => dispatch(core, remote, recipients));
  const outcomeFor = async ({ message, repeat }: Recorded): Promise<Message> => {
    if (repeat) return revisit(core, message, recipients).catch(() => message);
    if (!message.options.remote) return message.ticket === null ? message : deliver(core, message);
    await forwarded;
    return core.ledger.messages.get(message.id);
  };
  const sent = await Promise.all(
    recorded.map(async (each) => ({ ...each, message: await outcomeFor(each) })),
  );
  if (sent.some(({ message }) => isOpen(message.status))) ensureCourier(core);
  return sent;
}

/** A repeat reports on the first message, and gives it its turn if it was never typed and no courier will. */
async function revisit(core: Core, first: Message, recipients: Agent[]): Promise<Message> {
  const message = await outcomeOf(core, first.id);
  if (message.options.remote) return message;
  const mayGo = awaitsCourier(message, Date.now()) && !message.options.noType && !isCourierRunning(core);
  const agent = mayGo ? recipientOf(message, recipients) : undefined;
  const reopened = agent && reopen(core, message, agent, 'a repeat');
  return reopened ? deliver(core, reopened) : message;
}

/** Looks again, and waits out whoever is sending the message now. Their lease bounds the wait. */
export async function outcomeOf(core: Core, id: string): Promise<Message> {
  const deadline = Date.now() + 60_000;
  for (;;) {
    const [message] = (await follow(core, [id])) as [Message];
    if (message.status !== 'sending' || Date.now() > deadline) return message;
    await sleep(50);
  }
}
