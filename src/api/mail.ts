import { ensureCourier, withCrashGuard } from '../courier/detach.ts';
import { hostOf } from '../delivery/address.ts';
import type { Manager, Message } from '../delivery/message.ts';
import { isOpen, outcomeOf } from '../delivery/progress.ts';
import type { Receipt } from '../delivery/receipt.ts';
import { type Recorded, record } from '../delivery/record.ts';
import type { Reply } from '../delivery/reply.ts';
import { type GivenTime, type MailOptions, readMailOptions, type SendRequest } from '../delivery/request.ts';
import { cleanText } from '../delivery/text.ts';
import { describeOutcome } from '../delivery/wording.ts';
import type { Agent } from '../fleet/agent.ts';
import { type Caller, callerOf, refuseUnsafeCheck, senderName } from '../machines/caller.ts';
import type { Context } from '../machines/context.ts';
import { managerFor, noteBrief, refuseAskInCircle } from '../machines/local/managers.ts';
import { byMachine, machineOf } from '../machines/machine.ts';
import { noteGreenShown, receiptFor, receiptForCaller, withAnswer } from '../machines/receipts.ts';
import { agentsByKey, resolveAgents } from '../machines/targets.ts';
import { noteFailures } from '../plans/failure-hold.ts';
import { ifBusyFor } from '../system/config/load.ts';
import { type Failure, keepFailure, Refusal, warnOfBug } from '../system/errors.ts';
import { oneLine } from '../system/text.ts';
import { systemClock } from '../system/time.ts';
import { isUnderWay } from '../turns/turn.ts';
import { type ApiContext, refreshWatches } from './context.ts';
import { type FollowOptions, follow, followToAnswer, markTurnsRead, refresh } from './follow.ts';

interface SendOptions extends MailOptions<GivenTime>, FollowOptions {
  /** Called once the messages are safe in the ledger. */
  onRecorded?: ((receipts: Receipt[]) => void) | undefined;
}

interface AskOptions extends Omit<SendOptions, 'waitMs'> {
  /** Counts from the call. By default there is no limit. A send itself is never cut short. */
  timeoutMs?: number | undefined;
  /** Called with the receipts as they stand, again and again while it waits. */
  onWaiting?: ((receipts: Receipt[]) => void) | undefined;
}

/** Sends to a target, or to a list of agents' keys. If it throws, nothing was recorded or typed. */
export async function send(
  context: ApiContext,
  to: string | string[],
  text: string,
  options: SendOptions = {},
): Promise<Receipt[]> {
  const { agents, request, caller } = await prepare(context, to, text, options);
  const manager = request.reportBack
    ? await managerFor(context, caller, { ...request, workers: agents })
    : undefined;
  const sent = await post(
    context,
    agents,
    { ...request, passesReplyOn: request.reportBack },
    options,
    manager,
  );
  const ids = sent.map(({ message }) => message.id);
  // The messages are recorded, so their ids must reach the sender whatever goes wrong from here on.
  const followed = options.waitMs ? await follow(context, ids, options).catch(warnOfBug) : undefined;
  return showSender(context, sent, followed);
}

/** Sends, and waits until each recipient's turn has ended. If it throws, nothing was recorded or typed. */
export async function ask(
  context: ApiContext,
  target: string,
  text: string,
  { timeoutMs = Infinity, onWaiting, ...options }: AskOptions = {},
): Promise<Reply[]> {
  const deadline = systemClock.tick() + timeoutMs;
  if (options.reportBack)
    throw new Refusal('usage', 'ask waits for the answer itself. For a report-back, use send.');
  const { agents, request, caller } = await prepare(context, target, text, options);
  const self = caller?.agent?.key;
  if (agents.some(({ key }) => key === self))
    throw new Refusal('usage', 'An agent cannot answer while it waits for itself. Use send instead of ask.');
  if (self) refuseAskInCircle(context.ledger.messages, self, { ...request, workers: agents });
  const sent = await post(context, agents, { ...request, passesReplyOn: true }, options);
  const ids = sent.map(({ message }) => message.id);
  const followed = await followToAnswer(context, ids, {
    waitMs: deadline - systemClock.tick(),
    signal: options.signal,
    onLook: onWaiting && ((current) => onWaiting(receiptsOf(context, sent, current))),
  }).catch(warnOfBug);
  markTurnsRead(context, followed ?? []);
  return showSender(context, sent, followed).map((receipt) => withAnswer(context, receipt));
}

/** For a sender that must end at once: leaves its messages to a courier, and returns their receipts as they stand. */
export function handOver(context: Context, recorded: Receipt[]): Receipt[] {
  const { ledger, server } = context;
  ensureCourier(context, server.socket);
  return recorded.map(({ id, repeat }) => receiptFor(context, ledger.messages.get(id), repeat));
}

/** Looks again for evidence, and returns the receipt as it then stands. */
export async function receipt(context: Context, id: string, options: FollowOptions = {}): Promise<Receipt> {
  await follow(context, [id], options);
  return receiptForCaller(context, context.ledger.messages.get(id));
}

/** A person asks for a message again. One that turns out delivered, or still queued, is left alone. */
export async function retry(context: Context, id: string): Promise<Receipt> {
  const message = context.ledger.messages.get(id);
  const retried = await machineOf(context, message.socket).mail.retry(message);
  const outcome = message.progress.status === 'delivered' && outcomeOf(retried.progress);
  if (outcome === 'failed' || outcome === 'interrupted')
    throw new Refusal(
      'delivered',
      `${id} was delivered, so it is not sent again, but ${describeOutcome(retried)}. To go on with its work: readback resume ${id}`,
    );
  return receiptForCaller(context, retried);
}

/** Withdraws a message, or ends its recovery. No pane is touched, so text in a box or a queue stays there. */
export async function cancel(context: Context, id: string): Promise<Receipt> {
  const asked = context.ledger.messages.get(id);
  const { options, progress } = asked;
  const endsRecovery =
    isUnderWay(outcomeOf(progress)) && Boolean(options.recover || options.followUps || options.continues);
  const mayChange = endsRecovery || progress.status !== 'delivered';
  const caller = options.manager && (await callerOf(context));
  const message = mayChange ? await machineOf(context, asked.socket).mail.cancel(asked) : asked;
  if (message.progress.status === 'delivered' && !endsRecovery)
    throw new Refusal('delivered', `${id} was already delivered, and cannot be withdrawn.`);
  // A manager need not be told what it has done itself.
  if (message.progress.status === 'cancelled' && caller && caller.agent?.key === options.manager?.agent)
    context.ledger.messages.apply(id, { type: 'linked', at: Date.now(), links: { told: 'cancelled' } });
  return receiptFor(context, message);
}

/** Withdraws several, or none if an id is unknown. One that cannot be withdrawn does not stop the others. */
export async function cancelAll(context: Context, ids: string[]): Promise<(Receipt | Failure)[]> {
  const asked = [...new Set(ids)].map((id) => context.ledger.messages.get(id));
  const results = new Map<string, Receipt | Failure>();
  // Newest first: withdrawing an earlier one would let the next be typed, or hold it with an alarm.
  for (const { id } of asked.toSorted((a, b) => b.createdAt - a.createdAt))
    results.set(id, await cancel(context, id).catch(keepFailure));
  return asked.flatMap(({ id }) => results.get(id) ?? []);
}

/** All that can refuse a send. Bad text and options are refused before tmux or any host is asked. */
async function prepare(
  context: Context,
  to: string | string[],
  given: string,
  options: SendOptions,
): Promise<{ agents: Agent[]; request: SendRequest; caller: Caller | undefined }> {
  const text = cleanText(given);
  // The outcome of a follow-up's work is that of the message which it follows up.
  const after = options.after?.map((id) => context.ledger.messages.find(id)?.options.continues ?? id);
  const asked = readMailOptions({ ...options, after }, Date.now());
  const { agents, caller } =
    typeof to === 'string' ? await resolveAgents(context, to) : { agents: await agentsByKey(context, to) };
  if (asked.check) await refuseUnsafeCheck(context, agents);
  await checkAfter(context, agents, asked.after);
  const from = oneLine(asked.from ?? '') || senderName(caller);
  const senderKey = caller && !asked.from ? caller.key : `name:${from}`;
  // A command such as `/clear` starts no work that could be mended.
  const recover = asked.recover ?? (asked.slash ? undefined : context.config.recover);
  const request = { ...asked, recover, text, from, senderKey, replyTo: caller?.agent?.name };
  return { agents, request, caller };
}

/** Refuses a send that is to follow a message which its recipients' courier could not see. */
async function checkAfter(context: Context, recipients: Agent[], ids: string[] = []): Promise<void> {
  const earlier = ids.map((id) => context.ledger.messages.get(id));
  for (const { id, socket } of earlier) {
    const host = hostOf(socket);
    const elsewhere = recipients.find((agent) => (agent.host ?? null) !== host);
    if (!elsewhere) continue;
    throw new Refusal(
      'other-host',
      `${id} went to ${host ?? 'this machine'}, and ${elsewhere.name} is on ${elsewhere.host ?? 'this machine'}. A message can only wait for one on its own host.`,
    );
  }
  // One of them may have been answered while nobody was looking.
  await refresh(context, earlier);
}

/** Records a message for every agent, and has each one's machine deliver it. */
function post(
  context: ApiContext,
  agents: Agent[],
  request: SendRequest,
  { onRecorded }: SendOptions,
  manager?: Manager,
): Promise<Recorded[]> {
  const { config, ledger, server } = context;
  return withCrashGuard(context, server.socket, async () => {
    if (agents.some(({ host }) => !host)) await noteFailures(server.fleet, request);
    const routes = agents.map((agent) => {
      const ifBusy = request.ifBusy ?? ifBusyFor(config, agent.kind);
      return machineOf(context, agent.key).mail.route(agent, { ...request, ifBusy });
    });
    const recorded = ledger.db.transaction(() => {
      const all = record(ledger, routes, request);
      return all.map((each) =>
        manager ? { ...each, message: noteBrief(ledger.messages, each.message.id, manager) } : each,
      );
    });
    onRecorded?.(receiptsOf(context, recorded));
    refreshWatches(context);
    const deliveries = byMachine(context, recorded, ({ message }) => message.socket).map(([machine, mail]) =>
      machine.mail.deliver(mail, agents),
    );
    const sent = new Map((await Promise.all(deliveries)).flat().map((message) => [message.id, message]));
    return recorded.map(({ message, repeat }) => ({ message: sent.get(message.id) ?? message, repeat }));
  });
}

/** The receipts that end a send. `latest` has its messages as a wait left them. */
function showSender(
  context: ApiContext,
  sent: Recorded[],
  latest: Message[] = sent.map(({ message }) => message),
): Receipt[] {
  noteGreenShown(context.ledger, latest);
  for (const { id, progress } of latest) if (isOpen(progress.status)) context.sentHere.add(id);
  return receiptsOf(context, sent, latest);
}

function receiptsOf(context: Context, sent: Recorded[], latest: Message[] = []): Receipt[] {
  return sent.map(({ message, repeat }, index) => receiptFor(context, latest[index] ?? message, repeat));
}
