import type { Core } from '../delivery/core.ts';
import { isOpen } from '../delivery/status.ts';
import { moveTo } from '../delivery/transitions.ts';
import { Failure, Refusal } from '../errors.ts';
import type { Agent } from '../fleet/agent.ts';
import type { Message } from '../ledger/message.ts';
import { askOne, RECEIPT } from './answers.ts';
import { forward, holding, SEND_MS } from './forward.ts';
import { amend, hostFor, leaveCutOff, mirror } from './mirror.ts';
import { settle } from './settle.ts';
import { whyOf } from './ssh.ts';

/** sshd refuses more than ten handshakes at once, or ten sessions on a shared connection. */
const LINKS = 6;

/** Forwards messages that were just recorded. It never throws: whatever happens, they are in the ledger. */
export async function dispatch(core: Core, mail: Message[], recipients: Agent[]): Promise<void> {
  const { ledger } = core;
  async function toHost(host: string): Promise<void> {
    const waiting = mail.filter((message) => hostFor(message) === host);
    const down = recipients.find((agent) => agent.host === host)?.unreachable;
    if (down) {
      for (const { id } of waiting) leaveCutOff(ledger, id, down);
      return;
    }
    // Mail that waited for the link goes first.
    const isOlder = ({ recipient, options }: Message): boolean =>
      !options.remote?.seen && waiting.some((message) => message.recipient === recipient);
    await tryToSettle(core, host, core.remoteMail().filter(isOlder));
    const link = async (): Promise<void> => {
      for (let next = waiting.shift(); next; next = waiting.shift()) await forward(core, next);
    };
    await Promise.allSettled(Array.from({ length: LINKS }, link));
  }
  await holding(core, mail, () => Promise.allSettled([...new Set(mail.map(hostFor))].map(toHost)));
}

/** A person asks again. A message whose fate was unknown is only settled: they have yet to see how it went. */
export async function retryRemote(core: Core, id: string): Promise<Message> {
  const { ledger, config } = core;
  const asked = ledger.messages.get(id);
  const host = hostFor(asked);
  const { seen, crossed } = asked.options.remote ?? {};
  if (asked.status === 'delivered') return asked;
  const revive = (): Message =>
    ledger.db.transaction(() => {
      const message = amend(ledger, id, { withdrawn: false });
      if (message.status !== 'cancelled') return message;
      const standing = crossed
        ? ({ status: 'unconfirmed', reason: 'link-lost' } as const)
        : ({ status: 'inbox', reason: 'unreachable' } as const);
      return moveTo(ledger, message, standing);
    });

  if (!seen || asked.reason === 'link-lost') {
    await settle(core, host, [revive()], { insist: true }).catch(passOver);
    return ledger.messages.get(id);
  }
  let hasOpened = false;
  const onOpen = (): void => {
    revive();
    hasOpened = true;
  };
  try {
    return mirror(
      ledger,
      id,
      await askOne(config, host, ['retry', seen.id], RECEIPT, { onOpen, silenceMs: SEND_MS }),
    );
  } catch (error) {
    if (!hasOpened || !(error instanceof Failure)) throw error;
    // It may have run, and only a person may ask twice.
    return ledger.db.transaction(() => {
      const message = ledger.messages.get(id);
      const doubt = { status: 'unconfirmed', reason: 'link-lost', cause: whyOf(error) } as const;
      return isOpen(message.status) ? moveTo(ledger, message, doubt) : message;
    });
  }
}

/**
 * Withdraws a message here, and on its host if it may have crossed. Until the host has agreed it stays open,
 * unless a person cancels it a second time, as they must for a host that is gone for good.
 */
export async function cancelRemote(core: Core, id: string): Promise<Message> {
  const { ledger } = core;
  const asked = ledger.messages.get(id);
  const host = hostFor(asked);
  const cancelled = { status: 'cancelled', reason: 'cancelled' } as const;
  const marked = ledger.db.transaction(() => {
    const message = amend(ledger, id, { withdrawn: true });
    const isOnlyHere = isOpen(message.status) && !message.options.remote?.crossed;
    return isOnlyHere ? moveTo(ledger, message, cancelled) : message;
  });
  await tryToSettle(core, host, [marked]);
  return ledger.db.transaction(() => {
    const message = ledger.messages.get(id);
    if (message.status === 'delivered')
      throw new Refusal('delivered', `${id} was already delivered, and cannot be withdrawn.`);
    if (message.status === 'cancelled' || !asked.options.remote?.withdrawn) return message;
    const cause = `only here, since ${host} was not told and may still deliver it`;
    return moveTo(ledger, amend(ledger, id, { seen: undefined }), { ...cancelled, cause });
  });
}

function tryToSettle(core: Core, host: string, mail: Message[]): Promise<void> {
  return settle(core, host, mail).catch(passOver);
}

/** A host that cannot be asked leaves its mail as it stands. */
function passOver(error: unknown): void {
  if (!(error instanceof Failure)) throw error;
}
