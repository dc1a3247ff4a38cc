import { withCrashGuard } from '../../courier/detach.ts';
import { recheck } from '../../courier/survey.ts';
import { recipientOf } from '../../delivery/address.ts';
import { deliver, deliverAgain } from '../../delivery/deliver.ts';
import type { Message } from '../../delivery/message.ts';
import { isOnItsWay, isPlanned } from '../../delivery/progress.ts';
import { paneRoute, type Recorded } from '../../delivery/record.ts';
import { awaitsCourier, lineOn, olderMail } from '../../delivery/waiting.ts';
import type { Agent } from '../../fleet/agent.ts';
import { fillAnswers } from '../../plans/answers.ts';
import { advancePlans, isHeldByPlan, waiveHold } from '../../plans/next.ts';
import { groupBy } from '../../system/collections.ts';
import { Refusal, warnOfBug } from '../../system/errors.ts';
import type { Context } from '../context.ts';
import { afterSending, lookAgain, type Mailer } from '../mailer.ts';
import { cancel, edit, resume } from './work.ts';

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
    if (!repeat && !isPlanned(message.progress)) return deliver(server.sender, message);
    const sent = repeat ? resumeRepeat(message, agents) : sendIfDue(message, agents);
    return sent.catch((error) => warnOfBug(error) ?? message);
  }

  /** A message that is to follow others goes at once if they have all been answered. */
  async function sendIfDue(planned: Message, agents: Agent[]): Promise<Message> {
    advancePlans(server.sender);
    const message = messages.get(planned.id);
    const line = lineOn(ledger, server.socket);
    const isFirst =
      line.some(({ id }) => id === message.id) && olderMail(line, message, Date.now()).length === 0;
    return isFirst ? typeForCourier(message, agents, 'its sender') : message;
  }

  /** A repeat reports on the first message, and types it if that never happened and no courier will do it. */
  async function resumeRepeat(first: Message, agents: Agent[]): Promise<Message> {
    const message = await afterSending(ledger, first.id, refresh);
    return ledger.roles.isCourierRunning(server.socket)
      ? message
      : typeForCourier(message, agents, 'a repeat');
  }

  async function typeForCourier(message: Message, agents: Agent[], by: string): Promise<Message> {
    const mayGo = awaitsCourier(message, Date.now()) && !message.options.noType;
    const agent = mayGo ? recipientOf(message, agents) : undefined;
    return (agent && (await deliverAgain(server.sender, message, agent, by))) ?? message;
  }

  async function sendAgain(asked: Message): Promise<Message> {
    const { id, socket } = asked;
    const { fleet, sender } = serverAt(socket);
    const message = await afterSending(ledger, id, refresh);
    const { status } = message.progress;
    if (status === 'delivered' || isOnItsWay(status)) return message;
    // The look may have lifted the hold that the person saw, and they did not ask to skip the other waits.
    const waiting = [asked, message].some(isHeldByPlan) && waiveHold(messages, message, Date.now());
    if (waiting) return waiting;
    const agent = recipientOf(message, (await fleet.listAgents()).agents);
    if (!agent) return messages.apply(id, { type: 'recipient-missing', at: Date.now() });
    if (fillAnswers(sender, id, true))
      throw new Refusal(
        'too-long',
        `With the answers filled in, ${id} is empty or too long. To change it: readback edit ${id}`,
      );
    return (await deliverAgain(sender, message, agent, 'a retry')) ?? message;
  }

  return {
    route: (agent, request) => paneRoute(ledger, server.sender, agent, request),
    deliver: (recorded, agents) => Promise.all(recorded.map((each) => deliverOne(each, agents))),
    refresh,
    retry: (message) => withCrashGuard(context, message.socket, () => sendAgain(message)),
    async cancel(message) {
      await lookAgain(ledger, [message.id], refresh);
      return cancel(context, message);
    },
    resume: (message, wish) => resume(context, message, wish),
    edit: async ({ id }, changes) => edit(context, id, changes),
  };
}
