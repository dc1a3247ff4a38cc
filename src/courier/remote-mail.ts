import { backOff } from '../hosts/back-off.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Message } from '../message/message.ts';
import { isOpen, isPlanned } from '../message/progress.ts';
import { needsCourier } from './mail.ts';

// Each look at a host starts ssh here, and readback there.

/** A turn or a plan may last all night. */
const WAITING_PAUSE_MS = 60_000;
/** Expired mail changes only if somebody reads it on the host. */
const EXPIRED_PAUSE_MS = 10 * 60_000;

/** Returns a function that gives the mail to ask the hosts about: what is open, and what is under way. */
export function remoteMailReader({ db, messages }: Ledger): () => Message[] {
  let underWay = { revision: '', mail: [] as Message[] };
  return () => {
    const revision = db.revision();
    if (underWay.revision !== revision)
      underWay = { revision, mail: messages.underWay().filter(({ progress }) => progress.remote) };
    return [...underWay.mail, ...messages.openRemote()];
  };
}

/** Changes whenever the host should be asked again soon: a message has moved, or one of its times has come. */
export function stageOf(mail: Message[], now: number): string {
  return mail
    .map(({ id, updatedAt, options: { at = 0, due = 0 } }) => `${id} ${updatedAt} ${now >= at} ${now >= due}`)
    .join();
}

/** The pause after this many looks at one host that brought nothing. */
export function pauseFor(ledger: Ledger, mail: Message[], tries: number): number {
  const onItsWay = mail.filter(({ progress }) => isOpen(progress.status) && !isPlanned(progress));
  const isWithdrawn = mail.some(({ progress }) => isOpen(progress.status) && progress.remote?.withdrawn);
  if (isWithdrawn || needsCourier(ledger, onItsWay)) return backOff(tries);
  return onItsWay.length < mail.length ? backOff(tries, WAITING_PAUSE_MS) : EXPIRED_PAUSE_MS;
}
