import { appendFileSync, existsSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, messageOf, orElse } from '../../errors.ts';
import type { Core } from '../core.ts';
import { survey } from '../follow.ts';
import { raiseAlarms } from './alarms.ts';
import { Courier } from './courier.ts';
import { needsCourier } from './detach.ts';
import { Candidacy } from './election.ts';
import { startEnvoy } from './envoy.ts';

const ROUND_MS = 200;
const LOG_BYTES = 128 * 1024;

type Log = (line: string) => void;

/** Acts as a courier until the signal, or until `isDone`, which is told whether tmux has gone. */
export async function serve(
  core: Core,
  log: Log,
  signal: AbortSignal,
  isDone: (serverIsGone: boolean) => boolean = () => false,
): Promise<void> {
  const courier = new Courier(core, log);
  const stopEnvoy = startEnvoy(core, log);
  let standing = '';
  const report = (line: string): void => {
    if (line !== standing) log(line);
    standing = line;
  };
  while (!signal.aborted) {
    try {
      const seen = courier.isElected() ? await survey(core) : undefined;
      report(seen?.noServer?.message ?? (seen ? 'on duty' : 'standing by, behind another courier'));
      if (seen) courier.round(seen);
      if (isDone(seen ? seen.noServer !== null : false)) break;
    } catch (error) {
      // A hung tmux or a full disk may pass.
      report(messageOf(error));
      const hasNoTmux = error instanceof Failure && error.code === 'no-tmux';
      if (!existsSync(core.ledger.db.path) || (hasNoTmux && orElse(false, () => isDone(true)))) break;
    }
    await sleep(ROUND_MS, undefined, { signal }).catch(() => {});
  }
  await Promise.all([courier.resign(), stopEnvoy()]);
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

  if (post.isElected()) {
    await serve(core, log, signal, (serverIsGone) => {
      if (serverIsGone && !isStranded) alarms.push(raiseStranded().catch((error) => log(messageOf(error))));
      isStranded = serverIsGone;
      return !existsSync(core.ledger.db.path) || !post.isElected() || (!isNeeded() && leaveIfIdle());
    });
    await Promise.all(alarms);
    log('ended');
  }
  post.withdraw();
}

/** The log and its one older copy stay small. */
function fileLog(path: string): Log {
  return (line) =>
    orElse(undefined, () => {
      if (existsSync(path) && statSync(path).size > LOG_BYTES) renameSync(path, `${path}.old`);
      appendFileSync(path, `${new Date().toISOString()} [${process.pid}] ${line}\n`, { mode: 0o600 });
    });
}
