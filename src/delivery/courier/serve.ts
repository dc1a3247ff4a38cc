import { appendFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, orElse } from '../../errors.ts';
import { lengthOf } from '../../files/lines.ts';
import type { Core } from '../core.ts';
import { raiseAlarms } from './alarms.ts';
import { needsCourier } from './detach.ts';
import { Candidacy } from './election.ts';
import { startEnvoy } from './envoy.ts';
import { keepRounds, type Shift } from './rounds.ts';

const LOG_BYTES = 128 * 1024;

/** Acts as a courier, for this server's mail and that of the hosts. */
export async function serve(core: Core, shift: Shift): Promise<void> {
  const stopEnvoy = startEnvoy(core, shift.log);
  await keepRounds(core, shift);
  await stopEnvoy();
}

/** The courier that a send leaves behind. There is one at most, and it ends when it has nothing to watch. */
export async function serveDetached(core: Core, signal: AbortSignal): Promise<void> {
  const log = fileLog(join(core.ledger.home, 'courier.log'));
  const post = new Candidacy(core, 'detached');
  let isStranded = false;
  // Mail to other hosts needs no tmux server here.
  const isNeeded = (): boolean => needsCourier(core, isStranded ? core.remoteMail() : core.mailInCare());
  const raiseStranded = async (): Promise<void> => {
    for (const { detail } of await raiseAlarms(core, { stranded: true })) log(`alarm: ${detail}`);
  };
  const alarms: Promise<void>[] = [];
  // In one transaction, so that a send either sees this courier gone or is seen by it.
  const leaveIfIdle = (): boolean =>
    core.ledger.db.transaction(() => {
      if (isNeeded()) return false;
      post.withdraw();
      return true;
    });

  const isDone = (serverIsGone: boolean): boolean => {
    if (serverIsGone && !isStranded) alarms.push(raiseStranded().catch((error) => log(messageOf(error))));
    isStranded = serverIsGone;
    return !post.isElected() || (!isNeeded() && leaveIfIdle());
  };

  if (post.isElected()) {
    await serve(core, { log, signal, isDone });
    await Promise.all(alarms);
    log('ended');
  }
  post.withdraw();
}

/** The log and its one older copy stay small. */
function fileLog(path: string): (line: string) => void {
  return (line) =>
    orElse(undefined, () => {
      if (lengthOf(path) > LOG_BYTES) renameSync(path, `${path}.old`);
      appendFileSync(path, `${new Date().toISOString()} [${process.pid}] ${line}\n`, { mode: 0o600 });
    });
}
