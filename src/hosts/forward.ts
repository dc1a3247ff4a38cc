import { hostname } from 'node:os';
import type { Core } from '../delivery/core.ts';
import { Failure, messageOf } from '../errors.ts';
import type { Message } from '../ledger/message.ts';
import { ownKey } from './address.ts';
import { askOne, RECEIPT } from './answers.ts';
import { amend, hostFor, keyFor, leaveCutOff, leaveUnheard, mirror } from './mirror.ts';
import { Unreachable } from './ssh.ts';

/** Longer than any send on the host: its wait for the lease, the paste and the evidence. */
export const SEND_MS = 90_000;
const RENEW_MS = 10_000;

/** Hands a message to its host, which watches it arrive. The caller holds its ticket. */
export async function forward({ ledger, config }: Core, message: Message): Promise<Message> {
  const { id } = message;
  // On disk before the first byte leaves, so that whoever finds it later knows that it may be there.
  const input = (): string =>
    ledger.db.transaction(() => {
      const { status, options, body } = ledger.messages.get(id);
      if (status === 'cancelled' || options.remote?.withdrawn)
        throw new Failure('cancelled', 'it was withdrawn');
      amend(ledger, id, { crossed: true });
      ledger.messages.addEvent(id, { at: Date.now(), kind: 'forwarded', detail: `to ${hostFor(message)}` });
      return ledger.messages.text(body);
    });
  try {
    const call = { input, silenceMs: SEND_MS };
    return mirror(ledger, id, await askOne(config, hostFor(message), argumentsFor(message), RECEIPT, call));
  } catch (error) {
    if (error instanceof Unreachable) return leaveCutOff(ledger, id, error.why);
    // A send that fails has recorded nothing. But an earlier one, whose link dropped, still may have.
    const status = message.options.remote?.crossed ? 'unconfirmed' : 'inbox';
    return leaveUnheard(ledger, id, () => ({ status, reason: 'error', cause: messageOf(error) }));
  }
}

/** Keeps these messages from other processes while `work` runs. */
export async function holding<Result>(
  { ledger: { leases } }: Core,
  messages: Message[],
  work: () => Promise<Result>,
): Promise<Result> {
  const tickets = messages.flatMap(({ ticket }) => ticket ?? []);
  // A ticket that lapses costs only a second forward, which the host knows by its key.
  const each = (act: (ticket: number) => void): void => {
    try {
      tickets.forEach(act);
    } catch {}
  };
  const timer = setInterval(each, RENEW_MS, (ticket: number) => leases.renew(ticket));
  try {
    return await work();
  } finally {
    clearInterval(timer);
    each((ticket) => leases.release(ticket));
  }
}

function argumentsFor(message: Message): string[] {
  const { ifBusy, noType, deadline, remote } = message.options;
  return [
    'send',
    `--forwarded=${message.body}`,
    `--idempotency-key=${keyFor(message)}`,
    `--from=${message.sender}@${hostname()}`,
    ...(ifBusy ? [`--if-busy=${ifBusy}`] : []),
    ...(noType ? ['--no-type'] : []),
    ...(remote?.slash ? ['--slash'] : []),
    // As a duration, since the two clocks may differ.
    ...(deadline ? [`--deadline=${Math.max(1, Math.round(deadline - Date.now()))}ms`] : []),
    '--',
    ownKey(message.agent),
    '-',
  ];
}
