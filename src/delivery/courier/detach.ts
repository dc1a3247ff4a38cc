import { spawn } from 'node:child_process';
import type { Writable } from 'node:stream';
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
  orElse(undefined, () => {
    if (!isPostVacant(core) || !needsCourier(core)) return;
    detach(core, KEEPER, 'ignore');
    startedAt.set(core, Date.now());
  });
}

/**
 * Runs `work` with a shell beside it that starts a courier if this process dies first. No handler runs at SIGKILL,
 * but the shell sees its pipe close.
 */
export async function withUnderstudy<Result>(core: Core, work: () => Promise<Result>): Promise<Result> {
  const cue = orElse(null, () =>
    isPostVacant(core) ? detach(core, `read -r dismissed || ${KEEPER}`, 'pipe') : null,
  );
  try {
    return await work();
  } finally {
    cue?.on('error', () => {}).end('\n');
  }
}

function isPostVacant(core: Core): boolean {
  const mayStart = process.env.READBACK_COURIER !== 'off' && !core.ledger.db.readOnly;
  return mayStart && !isCourierStarting(core) && pidInOffice(core, 'detached') === undefined;
}

/** Returns the script's stdin, if that is a pipe. */
function detach({ tmux, ledger }: Core, script: string, stdin: 'pipe' | 'ignore'): Writable | null {
  const env = {
    ...process.env,
    NODE: process.execPath,
    CLI: CLI_PATH,
    SOCKET: tmux.socket,
    READBACK_HOME: ledger.home,
  };
  const shell = spawn('/bin/sh', ['-c', script], { env, detached: true, stdio: [stdin, 'ignore', 'ignore'] });
  shell.on('error', () => {}).unref();
  return shell.stdin;
}
