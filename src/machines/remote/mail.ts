import { hostname } from 'node:os';
import { ensureCourier, withCrashGuard } from '../../courier/detach.ts';
import { applyEdit, type Edit, editable } from '../../delivery/edit.ts';
import type { Message } from '../../delivery/message.ts';
import { reasonOf } from '../../delivery/progress.ts';
import type { Recorded } from '../../delivery/record.ts';
import type { Agent } from '../../fleet/agent.ts';
import { notDelivered, type Wish } from '../../plans/follow-up.ts';
import { isHeldByPlan, waiveHold } from '../../plans/next.ts';
import { limiter } from '../../system/batch.ts';
import { ignoreFailure, isFailure, orElse, warnOfBug } from '../../system/errors.ts';
import type { Context } from '../context.ts';
import { afterSending, type Mailer } from '../mailer.ts';
import { troubleOf } from '../protocol.ts';
import { operationsOn } from './call.ts';
import { forward, hostRoute, mirror, withTickets } from './forward.ts';
import { syncHost } from './sync.ts';

/** sshd refuses more than ten handshakes at once, or ten sessions on a shared connection. */
const LINKS = 6;

/** The mail to one host. That delivers it, and this ledger mirrors what it says. */
export function remoteMailer(context: Context, host: string): Mailer {
  const { config, ledger, server } = context;
  const { messages, leases } = ledger;
  const there = operationsOn(config, host);

  async function refresh(mail: Message[]): Promise<void> {
    // With `--local`, remote mail stands as it was last seen.
    if (config.hosts) await syncHost(context, host, mail);
  }

  async function deliver(recorded: Recorded[], agents: Agent[]): Promise<Message[]> {
    const fresh = recorded.flatMap(({ message, repeat }) => (repeat ? [] : message));
    const forwarded = withTickets(leases, fresh, () => forwardAll(fresh, agents).catch(warnOfBug));
    const sent = recorded.map(({ message, repeat }) => {
      const { id } = message;
      const latest = repeat ? afterSending(ledger, id, refresh) : forwarded.then(() => messages.get(id));
      return latest.catch((error) => warnOfBug(error) ?? message);
    });
    return Promise.all(sent).finally(() => orElse(undefined, isFailure, () => ledger.tidy()));
  }

  async function forwardAll(mail: Message[], agents: Agent[]): Promise<void> {
    const error = agents.find((agent) => agent.host === host)?.unreachable;
    if (error) {
      for (const { id } of mail) messages.apply(id, { type: 'link-failed', at: Date.now(), error });
      return;
    }
    // Mail that waited for the link goes first.
    const isOlder = ({ recipient, progress }: Message): boolean =>
      !progress.remote?.seen && mail.some((message) => message.recipient === recipient);
    await syncHost(context, host, messages.openRemote().filter(isOlder)).catch(ignoreFailure);
    const inTurn = limiter(LINKS);
    await Promise.all(mail.map((message) => inTurn(() => forward(context, message)).catch(warnOfBug)));
  }

  /** After a lost link this only finds out what happened: the person has yet to see whether the first copy arrived. */
  async function sendAgain(message: Message): Promise<Message> {
    const { id, progress } = message;
    const seen = progress.remote?.seen;
    if (progress.status === 'delivered') return message;
    const noteRetry = (): Message => messages.apply(id, { type: 'retried', at: Date.now() });

    if (!seen || reasonOf(progress) === 'link-lost') {
      const waiting = isHeldByPlan(message) ? waiveHold(messages, message, Date.now()) : undefined;
      await syncHost(context, host, [waiting ?? noteRetry()], { isRetry: true }).catch(ignoreFailure);
      return messages.get(id);
    }
    let hasLeft = false;
    const onLeaving = (): void => {
      noteRetry();
      hasLeft = true;
    };
    try {
      return mirror(ledger, id, await there.retry({ id: seen.id }, { onLeaving }));
    } catch (error) {
      if (!hasLeft || !isFailure(error)) throw error;
      return messages.apply(id, { type: 'retry-cut-off', at: Date.now(), error: troubleOf(error) });
    }
  }

  /**
   * Withdraws a message here, and on its host if it may have crossed. Until the host has agreed it stays open,
   * unless a person cancels it a second time, as they must for a host that is gone for good.
   */
  async function cancel({ id, progress }: Message): Promise<Message> {
    const hostId = progress.remote?.seen?.id;
    if (progress.status === 'delivered' && hostId)
      return mirror(ledger, id, await there.cancel({ id: hostId }));
    const marked = messages.apply(id, { type: 'withdrawn', at: Date.now() });
    await syncHost(context, host, [marked]).catch(ignoreFailure);
    if (progress.remote?.withdrawn) messages.apply(id, { type: 'withdrawn-here-only', at: Date.now() });
    ensureCourier(context, server.socket);
    return messages.get(id);
  }

  async function resume({ id, progress }: Message, { from, text }: Wish): Promise<Message> {
    const hostId = progress.status === 'delivered' && progress.remote?.seen?.id;
    if (!hostId) throw notDelivered(id);
    // If the link drops, the host may have done it, so the message is followed again until the host has been asked.
    const onLeaving = (): void => void messages.apply(id, { type: 'work-reopened', at: Date.now() });
    try {
      const report = await there.resume({ id: hostId, from: `${from}@${hostname()}`, text }, { onLeaving });
      return messages.get(mirror(ledger, id, report).options.followUps?.at(-1) ?? id);
    } catch (error) {
      await refresh([messages.get(id)]).catch(ignoreFailure);
      throw error;
    }
  }

  /** The host's copy is the one that goes. One that it may have, and has not spoken of, cannot be changed. */
  async function edit(message: Message, changes: Edit): Promise<Message> {
    const { id, progress } = editable(message, changes);
    const hostId = progress.remote?.seen?.id;
    const report = hostId && (await there.edit({ id: hostId, ...changes, now: Date.now() }));
    return ledger.db.transaction(() => {
      if (!report) editable(messages.get(id));
      const edited = applyEdit(ledger, context.profiles, id, changes);
      return report ? mirror(ledger, id, report) : edited;
    });
  }

  return {
    route: (agent, request) => hostRoute(ledger, host, agent, request),
    deliver,
    refresh,
    retry: (message) => withCrashGuard(context, server.socket, () => sendAgain(message)),
    cancel,
    resume: (message, wish) => withCrashGuard(context, server.socket, () => resume(message, wish)),
    edit,
  };
}
