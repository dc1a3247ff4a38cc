import { setTimeout as sleep } from 'node:timers/promises';
import type { Core } from '../delivery/core.ts';
import { raiseAlarms } from '../delivery/courier/alarms.ts';
import { Candidacy } from '../delivery/courier/election.ts';
import { messageOf, orElse } from '../errors.ts';
import { hostFor } from './mirror.ts';
import { settle } from './settle.ts';
import { hostNames } from './ssh.ts';

const TICK_MS = 250;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 10_000;

/** The pause after this many tries that brought nothing. */
export function backOff(tries: number): number {
  return Math.min(FIRST_PAUSE_MS * 1.5 ** tries, LONGEST_PAUSE_MS);
}

/**
 * The courier's part in remote mail: follows it until the signal. It needs no tmux server, so one process does
 * it for the whole ledger. Each host has a loop of its own, and a dead one holds up no other.
 */
export async function serveHosts(
  core: Core,
  signal: AbortSignal,
  log: (line: string) => void = () => {},
): Promise<void> {
  const post = new Candidacy(core, 'envoy');
  const pause = (): Promise<void> => sleep(TICK_MS, undefined, { signal }).catch(() => {});
  let isOnDuty = false;

  async function keepOffice(): Promise<void> {
    for (; !signal.aborted; await pause()) {
      isOnDuty = orElse(false, () => core.remoteMail().length > 0 && post.isElected());
      const raised = isOnDuty ? await raiseAlarms(core).catch(() => []) : [];
      for (const { detail } of raised) log(`alarm: ${detail}`);
    }
  }

  async function follow(host: string): Promise<void> {
    let [standing, complaint, tries, askedAt] = ['', '', 0, 0];
    for (; !signal.aborted; await pause()) {
      const mail = isOnDuty
        ? orElse([], () => core.remoteMail()).filter((each) => hostFor(each) === host)
        : [];
      const latest = mail.map(({ id, updatedAt }) => `${id} ${updatedAt}`).join();
      if (latest !== standing) [standing, tries] = [latest, 0];
      if (mail.length === 0 || Date.now() - askedAt < backOff(tries)) continue;
      const trouble = await settle(core, host, mail, { signal }).then(() => '', messageOf);
      if (trouble !== complaint && !signal.aborted) log(trouble || `${host} answers again`);
      [complaint, tries, askedAt] = [trouble, tries + 1, Date.now()];
    }
  }

  if (core.ledger.db.readOnly) return;
  await Promise.all([keepOffice(), ...hostNames(core.config).map(follow)]);
  orElse(undefined, () => post.withdraw());
}
