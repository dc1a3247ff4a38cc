import { setTimeout as sleep } from 'node:timers/promises';
import { systemClock } from '../clock.ts';
import type { Config } from '../config/schema.ts';
import { messageOf, orElse } from '../errors.ts';
import { backOff } from '../hosts/back-off.ts';
import { hostNames } from '../hosts/ssh.ts';
import { syncHost } from '../hosts/sync.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { hostFor } from '../message/address.ts';
import type { AlarmRaiser } from './alarms.ts';
import type { Log } from './courier.ts';
import { Election } from './election.ts';
import { pauseFor, remoteMailReader, stageOf } from './remote-mail.ts';

const TICK_MS = 250;

/**
 * The courier's part in remote mail: keeps it in step until the signal. It needs no tmux server, so one process
 * does it for the whole ledger. Each host has a loop of its own, and a dead one holds up no other.
 */
export async function syncRemoteMail(
  config: Config,
  ledger: Ledger,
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
      isElected = orElse(false, () => remoteMail().length > 0 && election.isElected());
      // The last message may have just failed, and is then no longer followed.
      const raised = isElected || wasElected ? await alarms.raiseDue().catch(() => []) : [];
      for (const { detail } of raised) log(`alarm: ${detail}`);
    }
  }

  async function follow(host: string): Promise<void> {
    let [revision, complaint, tries, askedAt] = ['', '', 0, -Infinity];
    for (; !signal.aborted; await pause()) {
      const mail = isElected ? orElse([], remoteMail).filter((each) => hostFor(each) === host) : [];
      const latest = stageOf(mail, Date.now());
      if (latest !== revision) [revision, tries] = [latest, 0];
      const pauseMs = orElse(backOff(tries), () => pauseFor(ledger, mail, tries));
      if (mail.length === 0 || systemClock.tick() - askedAt < pauseMs) continue;
      const trouble = await syncHost(config, ledger, host, mail, { signal }).then(() => '', messageOf);
      if (trouble !== complaint && !signal.aborted) log(trouble || `${host} answers again`);
      [complaint, tries, askedAt] = [trouble, tries + 1, systemClock.tick()];
    }
  }

  if (db.readOnly) return;
  await Promise.all([keepRole(), ...hostNames(config).map(follow)]);
  orElse(undefined, () => election.withdraw());
}
