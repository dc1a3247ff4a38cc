import { appendFileSync, renameSync } from 'node:fs';
import type { MailLedger } from '../delivery/store.ts';
import { Election } from '../ledger/roles.ts';
import { isSystemError, orElse } from '../system/errors.ts';
import { lengthOf } from '../system/files/lines.ts';
import type { AlarmRaiser } from './alarms.ts';
import { type Log, Tasks } from './courier.ts';
import { logIn } from './detach.ts';
import { isCourierNeeded } from './mail.ts';
import type { RoundOptions } from './rounds.ts';

const LOG_BYTES = 128 * 1024;
/** A death or two mend themselves. This many in a row need a person. */
const DEATHS_TO_TELL = 5;

/** Runs `serve` as the courier that a send leaves behind. There is one at most, and it ends when no mail needs it. */
export async function runDetached(
  ledger: MailLedger,
  socket: string,
  alarms: AlarmRaiser,
  serve: (options: RoundOptions) => Promise<void>,
): Promise<void> {
  const { db, leases, home } = ledger;
  const log = fileLog(logIn(home));
  const election = new Election(leases, 'detached', socket);
  const tasks = new Tasks(log);
  const isNeeded = (): boolean => isCourierNeeded(ledger, socket);
  // In one transaction, so that a send either sees this courier gone or is seen by it.
  const leaveIfIdle = (): boolean =>
    db.transaction(() => {
      if (isNeeded()) return false;
      election.withdraw();
      return true;
    });

  if (election.isElected()) {
    tasks.start(tellOfDeaths(ledger, alarms));
    await serve({ log, isDone: () => !election.isElected() || (!isNeeded() && leaveIfIdle()) });
    await tasks.ended();
    log('ended');
  }
  election.withdraw();
}

/** The restart loop counts them. */
async function tellOfDeaths({ home, warnings }: MailLedger, alarms: AlarmRaiser): Promise<void> {
  if (!(Number(process.env.READBACK_DEATHS) >= DEATHS_TO_TELL)) return;
  const detail = `The courier has died ${process.env.READBACK_DEATHS} times in a row, and is started again after longer and longer pauses. See ${logIn(home)}.`;
  const at = Date.now();
  warnings.put({ kind: 'courier', detail, at });
  await alarms.announce(`courier ${process.ppid}`, { cause: 'courier', detail, at });
}

/** The log and its one older copy stay small. */
function fileLog(path: string): Log {
  return (line) =>
    orElse(undefined, isSystemError, () => {
      if (lengthOf(path) > LOG_BYTES) renameSync(path, `${path}.old`);
      appendFileSync(path, `${new Date().toISOString()} [${process.pid}] ${line}\n`, { mode: 0o600 });
    });
}
