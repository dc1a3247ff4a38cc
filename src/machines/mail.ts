import { hostFor } from '../delivery/address.ts';
import type { Message } from '../delivery/message.ts';
import { reasonOf } from '../delivery/progress.ts';
import type { MailLedger } from '../delivery/store.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Config } from '../system/config/schema.ts';
import { Failure, ignoreFailure, isFailure, orElse } from '../system/errors.ts';
import { forward, SEND_MS, withTickets } from './forward.ts';
import { mirror } from './mirror.ts';
import { askOne, RECEIPT } from './protocol.ts';
import { causeOf } from './ssh.ts';
import { syncHost } from './sync.ts';

/** sshd refuses more than ten handshakes at once, or ten sessions on a shared connection. */
const LINKS = 6;

/** Forwards messages that were just recorded. It never throws: whatever happens, they are in the ledger. */
export async function forwardAll(
  config: Config,
  ledger: MailLedger,
  mail: Message[],
  recipients: Agent[],
): Promise<void> {
  const { messages, leases } = ledger;
  async function toHost(host: string): Promise<void> {
    const waiting = mail.filter((message) => hostFor(message) === host);
    const cause = recipients.find((agent) => agent.host === host)?.unreachable;
    if (cause) {
      for (const { id } of waiting) messages.apply(id, { type: 'link-failed', at: Date.now(), error: cause });
      return;
    }
    // Mail that waited for the link goes first.
    const isOlder = ({ recipient, progress }: Message): boolean =>
      !progress.remote?.seen && waiting.some((message) => message.recipient === recipient);
    await syncHost(config, ledger, host, messages.openRemote().filter(isOlder)).catch(ignoreFailure);
    const link = async (): Promise<void> => {
      for (let next = waiting.shift(); next; next = waiting.shift()) await forward(config, ledger, next);
    };
    await Promise.allSettled(Array.from({ length: LINKS }, link));
  }
  await withTickets(leases, mail, () => Promise.allSettled([...new Set(mail.map(hostFor))].map(toHost)));
  orElse(undefined, isFailure, () => ledger.tidy());
}

/** After a lost link this only finds out what happened: the person has yet to see whether the first copy arrived. */
export async function retryOnHost(config: Config, ledger: MailLedger, message: Message): Promise<Message> {
  const { messages } = ledger;
  const { id, progress } = message;
  const host = hostFor(message);
  const seen = progress.remote?.seen;
  if (progress.status === 'delivered') return message;
  const noteRetry = (): Message => messages.apply(id, { type: 'retried', at: Date.now() });

  if (!seen || reasonOf(progress) === 'link-lost') {
    await syncHost(config, ledger, host, [noteRetry()], { isRetry: true }).catch(ignoreFailure);
    return messages.get(id);
  }
  let hasOpened = false;
  const onOpen = (): void => {
    noteRetry();
    hasOpened = true;
  };
  try {
    const receipt = await askOne(config, host, ['retry', seen.id], RECEIPT, { onOpen, silenceMs: SEND_MS });
    return mirror(ledger, id, receipt);
  } catch (error) {
    if (!hasOpened || !(error instanceof Failure)) throw error;
    return messages.apply(id, { type: 'retry-cut-off', at: Date.now(), error: causeOf(error) });
  }
}

/**
 * Withdraws a message here, and on its host if it may have crossed. Until the host has agreed it stays open,
 * unless a person cancels it a second time, as they must for a host that is gone for good.
 */
export async function cancelOnHost(config: Config, ledger: MailLedger, message: Message): Promise<Message> {
  const { messages } = ledger;
  const { id, progress } = message;
  const marked = messages.apply(id, { type: 'withdrawn', at: Date.now() });
  await syncHost(config, ledger, hostFor(message), [marked]).catch(ignoreFailure);
  return progress.remote?.withdrawn
    ? messages.apply(id, { type: 'withdrawn-here-only', at: Date.now() })
    : messages.get(id);
}
