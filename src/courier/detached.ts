import { appendFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, orElse } from '../errors.ts';
import { lengthOf } from '../files/lines.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { AlarmRaiser } from './alarms.ts';
import type { Log } from './courier.ts';
import { Election } from './election.ts';
import { courierMail, needsCourier } from './mail.ts';
import type { RoundOptions } from './rounds.ts';

const LOG_BYTES = 128 * 1024;

/** Runs `serve` as the courier that a send leaves behind. There is one at most, and it ends when no mail needs it. */
export async function runDetached(
  ledger: Ledger,
  socket: string,
  alarms: AlarmRaiser,
  serve: (options: RoundOptions) => Promise<void>,
): Promise<void> {
  const { db, messages, leases, home } = ledger;
  const log = fileLog(join(home, 'courier.log'));
  const election = new Election(leases, 'detached', socket);
  const notifications: Promise<void>[] = [];
  let isStranded = false;
  // Mail to other hosts needs no tmux server here.
  const isNeeded = (): boolean =>
    needsCourier(ledger, isStranded ? messages.openRemote() : courierMail(messages, socket));
  const raiseStranded = async (): Promise<void> => {
    for (const { detail } of await alarms.raiseStranded()) log(`alarm: ${detail}`);
  };
  // In one transaction, so that a send either sees this courier gone or is seen by it.
  const leaveIfIdle = (): boolean =>
    db.transaction(() => {
      if (isNeeded()) return false;
      election.withdraw();
      return true;
    });

  const isDone = (isServerGone: boolean): boolean => {
    if (isServerGone && !isStranded)
      notifications.push(raiseStranded().catch((error) => log(messageOf(error))));
    isStranded = isServerGone;
    return !election.isElected() || (!isNeeded() && leaveIfIdle());
  };

  if (election.isElected()) {
    await serve({ log, isDone });
    await Promise.all(notifications);
    log('ended');
  }
  election.withdraw();
}

/** The log and its one older copy stay small. */
function fileLog(path: string): Log {
  return (line) =>
    orElse(undefined, () => {
      if (lengthOf(path) > LOG_BYTES) renameSync(path, `${path}.old`);
      appendFileSync(path, `${new Date().toISOString()} [${process.pid}] ${line}\n`, { mode: 0o600 });
    });
}
