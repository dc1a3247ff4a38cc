import { withCrashGuard } from '../../courier/detach.ts';
import { recheck } from '../../courier/survey.ts';
import { recipientOf } from '../../delivery/address.ts';
import { deliver, deliverAgain } from '../../delivery/deliver.ts';
import type { Message } from '../../delivery/message.ts';
import { causeOf, isFinished, isOnItsWay, isPlanned, reasonOf } from '../../delivery/progress.ts';
import { paneRoute, type Recorded, record } from '../../delivery/record.ts';
import type { MailOptions } from '../../delivery/request.ts';
import type { MailLedger } from '../../delivery/store.ts';
import { cleanText } from '../../delivery/text.ts';
import { awaitsCourier, olderMail } from '../../delivery/waiting.ts';
import type { Agent } from '../../fleet/agent.ts';
import { advancePlans } from '../../plans/next.ts';
import { groupBy } from '../../system/collections.ts';
import { ifBusyFor } from '../../system/config/load.ts';
import { ignoreFailure, Refusal, warnOfBug } from '../../system/errors.ts';
import { oneLine } from '../../system/text.ts';
import type { Turn } from '../../turns/turn.ts';
import type { Context } from '../context.ts';
import { afterSending, lookAgain, type Mailer, type MailReport } from '../mailer.ts';
import { receiptFor } from '../receipts.ts';

/** A message as a laptop hands it to its host. Its times are on the laptop's clock, which read `now`. */
interface Forwarded extends MailOptions {
  key: string;
  text: string;
  from: string;
  idempotencyKey: string;
  now: number;
}

/** The mail to this machine's own panes. */
export function localMailer(context: Context): Mailer {
  const { ledger, server, serverAt } = context;
  const { messages } = ledger;

  async function refresh(mail: Message[]): Promise<void> {
    const looks = [...groupBy(mail, ({ socket }) => socket)].map(([socket, some]) =>
      recheck(serverAt(socket).fleet, serverAt(socket).sender, some),
    );
    await Promise.all(looks);
  }

  async function deliverOne({ message, repeat }: Recorded, agents: Agent[]): Promise<Message> {
    if (repeat) return resumeRepeat(message, agents).catch((error) => warnOfBug(error) ?? message);
    return isPlanned(message.progress) ? sendIfDue(message, agents) : deliver(server.sender, message);
  }

  /** A message that is to follow others goes at once if they have all been answered. */
  async function sendIfDue(planned: Message, agents: Agent[]): Promise<Message> {
    advancePlans(server.sender);
    const message = messages.get(planned.id);
    const agent = recipientOf(message, agents);
    const isFirst = olderMail(messages.openOn(server.socket), message, Date.now()).length === 0;
    const mayGo = agent && isFirst && awaitsCourier(message, Date.now()) && !message.options.noType;
    return (mayGo ? await deliverAgain(server.sender, message, agent, 'its sender') : undefined) ?? message;
  }

  /** A repeat reports on the first message, and types it if that never happened and no courier will do it. */
  async function resumeRepeat(first: Message, agents: Agent[]): Promise<Message> {
    const message = await afterSending(ledger, first.id, refresh);
    const mayGo = awaitsCourier(message, Date.now()) && !ledger.roles.isCourierRunning(server.socket);
    const agent = mayGo && !message.options.noType ? recipientOf(message, agents) : undefined;
    return (agent && (await deliverAgain(server.sender, message, agent, 'a repeat'))) ?? message;
  }

  async function sendAgain({ id, socket }: Message): Promise<Message> {
    const { fleet, sender } = serverAt(socket);
    const message = await afterSending(ledger, id, refresh);
    const { status } = message.progress;
    if (status === 'delivered' || isOnItsWay(status)) return message;
    const agent = recipientOf(message, (await fleet.listAgents()).agents);
    if (!agent) return messages.apply(id, { type: 'recipient-missing', at: Date.now() });
    return (await deliverAgain(sender, message, agent, 'a retry')) ?? message;
  }

  return {
    route: (agent, request) => paneRoute(ledger, server.sender, agent, request),
    deliver: (recorded, agents) => Promise.all(recorded.map((each) => deliverOne(each, agents))),
    refresh,
    retry: (message) => withCrashGuard(context, message.socket, () => sendAgain(message)),
    async cancel({ id }) {
      await lookAgain(ledger, [id], refresh);
      return messages.apply(id, { type: 'cancelled', at: Date.now() });
    },
  };
}

// The rest is what a laptop asks about the mail that it forwards. Each is a row of `OPERATIONS`.

/** Makes one message for the idempotency key, whoever has the recipient's name by now. */
export async function receive(context: Context, { key, now, ...forwarded }: Forwarded): Promise<MailReport> {
  const { config, ledger, server } = context;
  const mailer = localMailer(context);
  const onOurClock = (time: number | undefined): number | undefined =>
    time && Date.now() + Math.max(1, time - now);
  const { text, from, ifBusy, deadline, at, after = [], due } = forwarded;
  const times = { deadline: onOurClock(deadline), at: onOurClock(at), due: onOurClock(due) };

  const [earlier] = ledger.messages.withKey(forwarded.idempotencyKey);
  if (earlier) return reportOn(context, await afterSending(ledger, earlier.id, mailer.refresh));
  const agent = (await server.fleet.listAgents()).agents.find((each) => each.key === key);
  if (!agent) throw new Refusal('no-such-target', 'The recipient is no longer there.');
  await mailer.refresh(after.map((id) => ledger.messages.get(id))).catch(ignoreFailure);
  const request = {
    ...forwarded,
    ...times,
    text: cleanText(text),
    from: oneLine(from),
    senderKey: null,
    ifBusy: ifBusy ?? ifBusyFor(config, agent.kind),
  };
  const [sent] = await withCrashGuard(context, server.socket, () =>
    mailer.deliver(record(ledger, [mailer.route(agent, request)], request), [agent]),
  );
  return reportOn(context, sent as Message);
}

export async function lookUp(
  context: Context,
  { idempotencyKeys }: { idempotencyKeys: string[] },
): Promise<MailReport[]> {
  const find = (): Message[] => idempotencyKeys.flatMap((key) => context.ledger.messages.withKey(key));
  const unfinished = find().filter(({ progress }) => !isFinished(progress));
  // With no courier here, nobody else would look.
  await localMailer(context).refresh(unfinished).catch(ignoreFailure);
  return find().map((message) => reportOn(context, message));
}

export async function retry(context: Context, { id }: { id: string }): Promise<MailReport> {
  return reportOn(context, await localMailer(context).retry(context.ledger.messages.get(id)));
}

/** One that was delivered meanwhile stays so, and its report says that. */
export async function cancel(context: Context, { id }: { id: string }): Promise<MailReport> {
  return reportOn(context, await localMailer(context).cancel(context.ledger.messages.get(id)));
}

function reportOn(context: Context, message: Message): MailReport {
  const { progress } = message;
  return {
    ...receiptFor(context, message),
    reason: reasonOf(progress),
    cause: causeOf(progress),
    releasedAt: progress.releasedAt ?? null,
    turn: turnOf(context.ledger, message),
    now: Date.now(),
  };
}

function turnOf({ messages }: MailLedger, { progress }: Message): Turn | null {
  if (progress.status !== 'delivered') return null;
  const { outcome, outcomeDetail: detail, failure, outcomeAt: since, answer: stored } = progress;
  const answer = stored && { text: messages.text(stored.digest), source: stored.source, isCut: stored.isCut };
  return { outcome, detail, failure: failure ?? undefined, since, answer: answer ?? undefined };
}
