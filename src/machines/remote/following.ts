import { type Log, Tasks } from '../../courier/courier.ts';
import { needsCourier } from '../../courier/mail.ts';
import { hostFor } from '../../delivery/address.ts';
import type { Message } from '../../delivery/message.ts';
import { isOpen, isPlanned } from '../../delivery/progress.ts';
import type { MailLedger } from '../../delivery/store.ts';
import { Election } from '../../ledger/roles.ts';
import { isFailure, messageOf, orElse } from '../../system/errors.ts';
import { pause, systemClock } from '../../system/time.ts';
import type { Context } from '../context.ts';
import { backOff, hostNames } from './call.ts';
import { syncHost } from './sync.ts';

// The courier's loops for remote mail. Each host has its own, so a dead one holds up no other.

const TICK_MS = 250;
/** A turn or a plan may last all night. */
const WAITING_PAUSE_MS = 60_000;
/** Expired mail changes only if somebody reads it on the host. */
const EXPIRED_PAUSE_MS = 10 * 60_000;

/**
 * The courier's part in remote mail: keeps it in step until the signal. It needs no tmux server, so one process
 * does it for the whole ledger.
 */
export async function syncRemoteMail(
  context: Context,
  signal: AbortSignal,
  log: Log = () => {},
): Promise<void> {
  const { config, ledger, server } = context;
  if (!config.hosts || ledger.db.readOnly) return;
  const remoteMail = (): Message[] =>
    [...ledger.messages.underWay(), ...ledger.messages.mayGoOn(), ...ledger.messages.open()].filter(
      ({ progress }) => progress.remote,
    );
  const election = new Election(ledger.leases, 'remote-sync', '');
  const tasks = new Tasks(log);
  let isElected = false;

  async function keepRole(): Promise<void> {
    for (; !signal.aborted; await pause(TICK_MS, signal)) {
      const wasElected = isElected;
      isElected = orElse(false, isFailure, () => remoteMail().length > 0 && election.isElected());
      // The last message may have just failed, and is then no longer followed.
      if (isElected || wasElected) tasks.logAlarms(server.alarms.raiseDue());
    }
  }

  async function follow(host: string): Promise<void> {
    let [revision, complaint, tries, askedAt] = ['', '', 0, -Infinity];
    for (; !signal.aborted; await pause(TICK_MS, signal)) {
      const mail = isElected
        ? orElse([], isFailure, remoteMail).filter((each) => hostFor(each) === host)
        : [];
      const latest = stageOf(mail, Date.now());
      if (latest !== revision) [revision, tries] = [latest, 0];
      const pauseMs = orElse(backOff(tries), isFailure, () => pauseFor(ledger, mail, tries));
      if (mail.length === 0 || systemClock.tick() - askedAt < pauseMs) continue;
      const trouble = await syncHost(context, host, mail, { signal }).then(() => '', messageOf);
      if (trouble !== complaint && !signal.aborted) log(trouble || `${host} answers again`);
      [complaint, tries, askedAt] = [trouble, tries + 1, systemClock.tick()];
    }
  }

  await Promise.all([keepRole(), ...hostNames(config).map(follow)]);
  orElse(undefined, isFailure, () => election.withdraw());
  await tasks.ended();
}

/** Changes whenever the host should be asked again soon: a message has moved, or one of its times has come. */
function stageOf(mail: Message[], now: number): string {
  return mail
    .map(
      ({ id, updatedAt, options: { at = 0, due = 0, until = 0 } }) =>
        `${id} ${updatedAt} ${now >= at} ${now >= due} ${now >= until}`,
    )
    .join();
}

/** The pause after this many looks at one host that brought nothing. */
function pauseFor(ledger: MailLedger, mail: Message[], tries: number): number {
  const onItsWay = mail.filter(({ progress }) => isOpen(progress.status) && !isPlanned(progress));
  const isWithdrawn = mail.some(({ progress }) => isOpen(progress.status) && progress.remote?.withdrawn);
  if (isWithdrawn || needsCourier(ledger, onItsWay)) return backOff(tries);
  return onItsWay.length < mail.length ? backOff(tries, WAITING_PAUSE_MS) : EXPIRED_PAUSE_MS;
}
