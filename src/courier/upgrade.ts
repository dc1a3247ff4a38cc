import { realpathSync } from 'node:fs';
import { finishTask, upgradeTasks } from '../ledger/migrations/index.ts';
import { isFailure, isSystemError, orElse } from '../system/errors.ts';
import { environmentOf, processTable } from '../system/processes/processes.ts';
import { ensureCourier, type Handover } from './detach.ts';

/**
 * Does what a migration has left to do. A detached courier of the earlier format can no longer write, and would
 * run on for good, so a new one takes its place. `ownSocket` gets the mail to other hosts. Never throws: what
 * fails is tried again by the next command.
 */
export function finishUpgrade(handover: Handover, ownSocket: string): void {
  const { db, messages, home } = handover.ledger;
  const tasks = db.readOnly ? [] : orElse([], isFailure, () => upgradeTasks(db));
  if (tasks.some(({ task }) => task !== 'erase'))
    orElse(undefined, isFailure, () => {
      for (const each of tasks)
        if (each.task === 'end-courier' && endCourier(each.pid, home))
          ensureCourier(handover, each.socket, { isReplacement: true });
      const sockets = messages.open().map(({ socket, progress }) => (progress.remote ? ownSocket : socket));
      for (const socket of new Set(sockets)) ensureCourier(handover, socket);
      finishTask(db, 'end-courier');
      finishTask(db, 'start-couriers');
    });
  if (tasks.some(({ task }) => task === 'erase'))
    orElse(undefined, isFailure, () => {
      if (db.eraseDeleted()) finishTask(db, 'erase');
    });
}

/** False where the pid is by now another program's, or where this ledger is a copy of that courier's. */
function endCourier(pid: number, home: string): boolean {
  const table = processTable();
  const runs = (each: number, words: RegExp): boolean =>
    words.test([table.commandLine(each)].flat().join(' '));
  const parent = table.info(pid)?.parent;
  if (parent === undefined || pid === process.pid || !runs(pid, /readback(\.js)? courier --detached( |$)/))
    return false;
  const itsHome = environmentOf(pid)?.READBACK_HOME;
  if (itsHome && orElse('', isSystemError, () => realpathSync(itsHome)) !== realpathSync(home)) return false;
  // First the shell, which would start it again.
  const shell = runs(parent, /^\/bin\/sh -c .*"\$CLI" courier --detached /) ? [parent] : [];
  for (const each of [...shell, pid]) orElse(false, isSystemError, () => process.kill(each, 'SIGKILL'));
  return true;
}
