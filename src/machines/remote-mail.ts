import { setTimeout as sleep } from 'node:timers/promises';
import type { AlarmRaiser } from '../courier/alarms.ts';
import type { Log } from '../courier/courier.ts';
import { Election } from '../courier/election.ts';
import { needsCourier } from '../courier/mail.ts';
import { hostFor } from '../delivery/address.ts';
import type { Message } from '../delivery/message.ts';
import { isOpen, isPlanned } from '../delivery/progress.ts';
import type { MailLedger } from '../delivery/store.ts';
import { systemClock } from '../system/clock.ts';
import type { Config } from '../system/config/schema.ts';
import { isFailure, messageOf, orElse } from '../system/errors.ts';
import { backOff } from './back-off.ts';
import { hostNames } from './ssh.ts';
import { syncHost } from './sync.ts';

// Each look at a host starts ssh here, and readback there.

/** A turn or a plan may last all night. */
const WAITING_PAUSE_MS = 60_000;
/** Expired mail changes only if somebody reads it on the host. */
const EXPIRED_PAUSE_MS = 10 * 60_000;

/** Returns a function that gives the mail to ask the hosts about: what is open, and what is under way. */
function remoteMailReader({ db, messages }: MailLedger): () => Message[] {
  let underWay = { revision: '', mail: [] as Message[] };
  return () => {
    const revision = db.revision();
    if (underWay.revision !== revision)
      underWay = { revision, mail: messages.underWay().filter(({ progress }) => progress.remote) };
    return [...underWay.mail, ...messages.openRemote()];
  };
}

/** Changes whenever the host should be asked again soon: a message has moved, or one of its times has come. */
function stageOf(mail: Message[], now: number): string {
  return mail
    .map(({ id, updatedAt, options: { at = 0, due = 0 } }) => `${id} ${updatedAt} ${now >= at} ${now >= due}`)
    .join();
}

/** The pause after this many looks at one host that brought nothing. */
function pauseFor(ledger: MailLedger, mail: Message[], tries: number): number {
  const onItsWay = mail.filter(({ progress }) => isOpen(progress.status) && !isPlanned(progress));
  const isWithdrawn = mail.some(({ progress }) => isOpen(progress.status) && progress.remote?.withdrawn);
  if (isWithdrawn || needsCourier(ledger, onItsWay)) return backOff(tries);
  return onItsWay.length < mail.length ? backOff(tries, WAITING_PAUSE_MS) : EXPIRED_PAUSE_MS;
}

const TICK_MS = 250;

/**
 * The courier's part in remote mail: keeps it in step until the signal. It needs no tmux server, so one process
 * does it for the whole ledger. Each host has a loop of its own, and a dead one holds up no other.
 */
export async function syncRemoteMail(
  config: Config,
  ledger: MailLedger,
  alarms: AlarmRaiser,
  { signal, log = () => {} }: { signal: AbortSignal; log?: Log | undefined },
): Promise<void> {
  const { db, leases } = ledger;
  const remoteMail = remoteMailReader(ledger);
  const election = new Election(leases, 'remote-sync', '');
  const pause = (): Promise<void> => sleep(TICK_MS, undefined, { signal }).catch(() => {});
  let isElected = false;

  async function keepRole(): Promise<void> {
    for (; !signal.aborted; await pause()) {
      const wasElected = isElected;
      isElected = orElse(false, isFailure, () => remoteMail().length > 0 && election.isElected());
      // The last message may have just failed, and is then no longer followed.
      const raised = isElected || wasElected ? await alarms.raiseDue().catch(() => []) : [];
      for (const { detail } of raised) log(`alarm: ${detail}`);
    }
  }

  async function follow(host: string): Promise<void> {
    let [revision, complaint, tries, askedAt] = ['', '', 0, -Infinity];
    for (; !signal.aborted; await pause()) {
      const mail = isElected
        ? orElse([], isFailure, remoteMail).filter((each) => hostFor(each) === host)
        : [];
      const latest = stageOf(mail, Date.now());
      if (latest !== revision) [revision, tries] = [latest, 0];
      const pauseMs = orElse(backOff(tries), isFailure, () => pauseFor(ledger, mail, tries));
      if (mail.length === 0 || systemClock.tick() - askedAt < pauseMs) continue;
      const trouble = await syncHost(config, ledger, host, mail, { signal }).then(() => '', messageOf);
      if (trouble !== complaint && !signal.aborted) log(trouble || `${host} answers again`);
      [complaint, tries, askedAt] = [trouble, tries + 1, systemClock.tick()];
    }
  }

  if (db.readOnly) return;
  await Promise.all([keepRole(), ...hostNames(config).map(follow)]);
  orElse(undefined, isFailure, () => election.withdraw());
}
