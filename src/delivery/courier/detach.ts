import { spawn } from 'node:child_process';
import { orElse } from '../../errors.ts';
import type { Message } from '../../ledger/message.ts';
import type { Core } from '../core.ts';
import { CLI_PATH } from '../read-command.ts';
import { EXPIRY_MS } from './duties.ts';
import { pidInOffice } from './election.ts';

/** A shell stands behind the courier, and starts another if it is killed or crashes. A clean end is final. */
const KEEPER =
  'for try in 1 2 3 4 5 6 7 8; do "$NODE" "$CLI" courier --detached -S "$SOCKET" && exit; sleep 1; done';
/** How long a courier that was just started may take to appear in the ledger. */
const START_MS = 3000;

const startedAt = new WeakMap<Core, number>();

/** Whether any open message is still worth a courier's watch. An expired one is, until its alarm is raised. */
export function needsCourier(core: Core, mail: Message[] = core.mailInCare()): boolean {
  return mail.some(
    ({ id, createdAt }) => Date.now() - createdAt < EXPIRY_MS || !core.ledger.alarms.has(id, 'expired'),
  );
}

export function isCourierStarting(core: Core): boolean {
  return Date.now() - (startedAt.get(core) ?? 0) < START_MS;
}

/** Leaves a courier behind for open mail, even beside a deck's, since the deck may not last the night. Never throws. */
export function ensureCourier(core: Core): void {
  if (process.env.READBACK_COURIER === 'off' || core.ledger.db.readOnly || isCourierStarting(core)) return;
  orElse(undefined, () => {
    if (!needsCourier(core) || pidInOffice(core, 'detached') !== undefined) return;
    const env = {
      ...process.env,
      NODE: process.execPath,
      CLI: CLI_PATH,
      SOCKET: core.tmux.socket,
      READBACK_HOME: core.ledger.home,
    };
    spawn('/bin/sh', ['-c', KEEPER], { env, detached: true, stdio: 'ignore' })
      .on('error', () => {})
      .unref();
    startedAt.set(core, Date.now());
  });
}
