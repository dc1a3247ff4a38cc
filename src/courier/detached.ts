import { appendFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { isOpen, outcomeOf } from '../delivery/progress.ts';
import type { MailLedger } from '../delivery/store.ts';
import { Election } from '../ledger/roles.ts';
import { isSystemError, orElse } from '../system/errors.ts';
import { lengthOf } from '../system/files/lines.ts';
import { systemClock } from '../system/time.ts';
import { isUnderWay } from '../turns/turn.ts';
import type { AlarmRaiser } from './alarms.ts';
import { type Log, Tasks } from './courier.ts';
import { followedMail, needsCourier } from './mail.ts';
import type { RoundOptions } from './rounds.ts';

const LOG_BYTES = 128 * 1024;
/** Agents take a moment to exit after their tmux server, and their turns then end as failed. */
const EXIT_MS = 5000;

/** Runs `serve` as the courier that a send leaves behind. There is one at most, and it ends when no mail needs it. */
export async function runDetached(
  ledger: MailLedger,
  socket: string,
  alarms: AlarmRaiser,
  serve: (options: RoundOptions) => Promise<void>,
): Promise<void> {
  const { db, messages, leases, home } = ledger;
  const log = fileLog(join(home, 'courier.log'));
  const election = new Election(leases, 'detached', socket);
  const tasks = new Tasks(log);
  let goneSince: number | undefined;
  const haveAgentsHadTime = (): boolean =>
    goneSince !== undefined && systemClock.tick() - goneSince >= EXIT_MS;
  // Mail to other hosts needs no tmux server here, and nor does the alarm of a turn that has ended.
  const isNeeded = (): boolean =>
    needsCourier(
      ledger,
      followedMail(ledger, socket).filter(({ id, progress }) => {
        if (goneSince === undefined || progress.remote) return true;
        if (isOpen(progress.status)) return false;
        return !(isUnderWay(outcomeOf(progress)) && ledger.alarms.has(id, 'stranded'));
      }),
    );
  // In one transaction, so that a send either sees this courier gone or is seen by it.
  const leaveIfIdle = (): boolean =>
    db.transaction(() => {
      if (isNeeded()) return false;
      election.withdraw();
      return true;
    });

  const isDone = (isServerGone: boolean): boolean => {
    goneSince = isServerGone ? (goneSince ?? systemClock.tick()) : undefined;
    if (isServerGone) {
      const turns = haveAgentsHadTime() ? messages.underWay().filter((each) => each.socket === socket) : [];
      tasks.logAlarms(alarms.raiseStranded([...messages.openOn(socket), ...turns]));
      tasks.logAlarms(alarms.raiseDue());
    }
    return !election.isElected() || (!isNeeded() && leaveIfIdle());
  };

  if (election.isElected()) {
    await serve({ log, isDone });
    await tasks.ended();
    log('ended');
  }
  election.withdraw();
}

/** The log and its one older copy stay small. */
function fileLog(path: string): Log {
  return (line) =>
    orElse(undefined, isSystemError, () => {
      if (lengthOf(path) > LOG_BYTES) renameSync(path, `${path}.old`);
      appendFileSync(path, `${new Date().toISOString()} [${process.pid}] ${line}\n`, { mode: 0o600 });
    });
}
