import { hostname } from 'node:os';
import { forwardingKey, hostFor, ownKey } from '../delivery/address.ts';
import type { Message } from '../delivery/message.ts';
import { ticketOf } from '../delivery/progress.ts';
import type { MailLedger } from '../delivery/store.ts';
import type { Leases } from '../ledger/leases.ts';
import type { Config } from '../system/config/schema.ts';
import { Failure, isFailure, messageOf, orElse } from '../system/errors.ts';
import { featuresFor, isUnknownFlag, tooOld } from './features.ts';
import { mirror } from './mirror.ts';
import { hostIdOf, keepHere, planOf } from './plan.ts';
import { askOne, RECEIPT } from './protocol.ts';
import { Unreachable } from './ssh.ts';

/** Longer than any send on the host: its wait for the lease, the paste and the evidence. */
export const SEND_MS = 90_000;
const RENEW_MS = 10_000;

/** Hands a message to its host, which watches it arrive. The caller holds its ticket. */
export async function forward(config: Config, ledger: MailLedger, message: Message): Promise<Message> {
  const { db, messages } = ledger;
  const { id } = message;
  const kept = keepHere(messages, message);
  if (kept) return kept;
  const plan = planOf(message);
  const after = (plan.after ?? []).map((earlier) => hostIdOf(messages.find(earlier)));
  // On disk before the first byte leaves, so that whoever finds it later knows that the host may have it.
  const input = (): string =>
    db.transaction(() => {
      const { progress, body } = messages.get(id);
      if (progress.status === 'cancelled' || progress.remote?.withdrawn)
        throw new Failure('cancelled', 'it was withdrawn');
      messages.apply(id, { type: 'forwarding', at: Date.now() });
      return messages.text(body);
    });
  try {
    const receipt = await askOne(config, hostFor(message), argumentsFor(message, plan.at, after), RECEIPT, {
      input,
      silenceMs: SEND_MS,
    });
    return mirror(ledger, id, receipt);
  } catch (error) {
    const at = Date.now();
    if (error instanceof Unreachable)
      return messages.apply(id, { type: 'link-failed', at, error: error.why });
    const needed = isUnknownFlag(error) ? featuresFor(plan) : [];
    // A host that does not know a flag has refused every earlier try too.
    const hadCrossed = needed.length === 0 && Boolean(message.progress.remote?.crossed);
    const cause = needed.length > 0 ? tooOld(hostFor(message), needed) : messageOf(error);
    return messages.apply(id, { type: 'host-refused', at, error: cause, hadCrossed });
  }
}

/** Keeps these messages from other processes while `work` runs. */
export async function withTickets<Result>(
  leases: Leases,
  messages: Message[],
  work: () => Promise<Result>,
): Promise<Result> {
  const tickets = messages.flatMap(({ progress }) => ticketOf(progress) ?? []);
  // A ticket that expires costs only a second forward, which the host knows by its key.
  const forEachTicket = (act: (ticket: number) => void): void =>
    orElse(undefined, isFailure, () => tickets.forEach(act));
  const timer = setInterval(() => forEachTicket((ticket) => leases.renew(ticket)), RENEW_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    forEachTicket((ticket) => leases.release(ticket));
  }
}

export function isBeingForwarded(leases: Leases, { progress }: Message): boolean {
  const ticket = ticketOf(progress);
  return ticket !== null && leases.isLive(ticket);
}

function argumentsFor(message: Message, at: number | undefined, after: (string | undefined)[]): string[] {
  const { ifBusy, noType, deadline, due, slash } = message.options;
  return [
    'send',
    `--forwarded=${message.body}`,
    `--idempotency-key=${forwardingKey(message)}`,
    `--from=${message.sender}@${hostname()}`,
    ...(ifBusy ? [`--if-busy=${ifBusy}`] : []),
    ...(noType ? ['--no-type'] : []),
    ...(slash ? ['--slash'] : []),
    ...timeFlag('--deadline', deadline),
    ...timeFlag('--at', at),
    ...timeFlag('--due', due),
    ...(after.length > 0 ? [`--after=${after.join(',')}`] : []),
    '--',
    ownKey(message.agent),
    '-',
  ];
}

/** As a duration, since the two clocks may differ. */
function timeFlag(flag: string, time: number | undefined): string[] {
  return time ? [`${flag}=${Math.max(1, Math.round(time - Date.now()))}ms`] : [];
}
