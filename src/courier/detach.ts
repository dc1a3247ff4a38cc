import { spawn } from 'node:child_process';
import { delimiter, join, resolve } from 'node:path';
import type { Writable } from 'node:stream';
import { hostOf } from '../delivery/address.ts';
import { CLI_PATH } from '../delivery/read-command.ts';
import type { MailLedger } from '../delivery/store.ts';
import { copyConfig, type LoadedConfig } from '../system/config/load.ts';
import { profilesFolder } from '../system/config/profile-files.ts';
import { isFailure, isSystemError, orElse } from '../system/errors.ts';
import { lastingFolder } from '../system/files/folders.ts';
import { digestOf } from '../system/text.ts';
import { courierMail, isCourierNeeded } from './mail.ts';

/**
 * A shell runs the courier, and starts another if it is killed or crashes. A clean exit ends the loop. The pause
 * grows by a second with each death in a row, up to 30. While no courier can start, every command leaves one more
 * of these shells, so each signs a link, and only the last to sign goes on.
 */
const RESTART_LOOP = [
  'deaths=0',
  'until born=$(date +%s); READBACK_DEATHS=$deaths "$node" "$CLI" courier --detached -S "$socket"; do status=$?',
  'deaths=$(($(date +%s) - born > 60 ? 1 : deaths + 1)); pause=$((deaths < 30 ? deaths : 30))',
  'command exec 2>>"$log"',
  'echo "$(date -u +%FT%TZ) [$$] the courier ended with status $status, and starts again in $pause s" >&2',
  'ln -sfn $$ "$link"; sleep $pause',
  'last=$(readlink "$link") || last=$$',
  '[ "$last" = $$ ] && [ -d "$READBACK_HOME" ] || exit',
  'done',
].join('; ');

/**
 * The crash guard's shell waits for a word. With only turns to follow, it lets a second pass, in which the send
 * prints its receipt and exits. With no word, the sender has died.
 */
const GUARD = `read -r word; case $word in done) exit;; follow) sleep 1;; esac; ${RESTART_LOOP}`;
/** A courier that was started longer ago may have followed a short turn to its end, and left. */
const SURELY_THERE_MS = 1000;
const RELATIVE_PATH = /(^|[\s="])\.\.?\//;
/** A courier that cannot be started must not fail a send whose message is recorded. */
const EXPECTED = [isFailure, isSystemError];

/** What a process hands to the courier that it leaves behind. */
export interface Handover extends Pick<LoadedConfig, 'configText'> {
  ledger: MailLedger;
}

/**
 * Leaves a courier behind for mail that needs one, even beside a deck's, since the deck may not last the night.
 * Never throws. One that this process has ended is replaced even with READBACK_COURIER=off.
 */
export function ensureCourier(
  handover: Handover,
  socket: string,
  { isReplacement = false }: { isReplacement?: boolean } = {},
): void {
  const { ledger } = handover;
  orElse(undefined, EXPECTED, () => {
    if (!(isReplacement || mayStart(ledger, socket)) || !isCourierNeeded(ledger, socket)) return;
    detach(RESTART_LOOP, handover, socket, 'ignore');
    ledger.roles.noteCourierStarted(socket);
  });
}

/** Starts a courier for each tmux server that has work and none, as after a reboot. `ownSocket` gets the hosts' mail. */
export function reviveCouriers(handover: Handover, ownSocket: string): void {
  const { messages, roles } = handover.ledger;
  orElse(undefined, isFailure, () => {
    const sockets = [...messages.open(), ...messages.underWay()].map(({ socket }) => socket);
    for (const socket of new Set([ownSocket, ...sockets]))
      if (!hostOf(socket) && !roles.isCourierRunning(socket)) ensureCourier(handover, socket);
  });
}

export function logIn(home: string): string {
  return join(home, 'courier.log');
}

/**
 * Runs `work` with a shell beside it, which goes on to start a courier if one is needed afterwards, or if this
 * process dies first. No handler runs at SIGKILL, but the shell sees its pipe close.
 */
export async function withCrashGuard<Result>(
  handover: Handover,
  socket: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const { ledger } = handover;
  const pipe = orElse(null, EXPECTED, () =>
    mayStart(ledger, socket) ? detach(GUARD, handover, socket, 'pipe') : null,
  );
  pipe?.on('error', () => {});
  try {
    return await work();
  } finally {
    if (pipe?.writable) pipe.end(`${orElse('done', EXPECTED, () => wordForGuard(ledger, socket))}\n`);
    else ensureCourier(handover, socket);
  }
}

function wordForGuard(ledger: MailLedger, socket: string): 'done' | 'follow' | 'deliver' {
  if (!mayStart(ledger, socket) || !isCourierNeeded(ledger, socket)) return 'done';
  ledger.roles.noteCourierStarted(socket);
  return courierMail(ledger.messages, socket).length > 0 ? 'deliver' : 'follow';
}

function mayStart({ db, roles }: MailLedger, socket: string): boolean {
  if (process.env.READBACK_COURIER === 'off' || db.readOnly) return false;
  return (
    !roles.isCourierStarting(socket, SURELY_THERE_MS) && roles.holderPid('detached', socket) === undefined
  );
}

/** Returns the script's stdin, if that is a pipe. Not execa: every send starts one, and would have to load it. */
function detach(
  script: string,
  handover: Handover,
  socket: string,
  stdin: 'pipe' | 'ignore',
): Writable | null {
  const { ledger } = handover;
  // Not in the environment, which every check inherits, and so does a tmux server that the courier starts.
  const words = [process.execPath, CLI_PATH, socket, logIn(ledger.home), fileFor(ledger, socket, 'restarts')];
  const shell = spawn(
    '/bin/sh',
    ['-c', `node=$1 CLI=$2 socket=$3 log=$4 link=$5; ${script}`, 'sh', ...words],
    {
      env: courierEnvironment(handover, socket),
      cwd: lastingFolder(),
      detached: true,
      stdio: [stdin, 'ignore', 'ignore'],
    },
  );
  shell.on('error', () => {}).unref();
  return shell.stdin;
}

/** The sender's environment, for a courier that runs in another folder and may outlive the sender's. */
function courierEnvironment(handover: Handover, socket: string): NodeJS.ProcessEnv {
  const { NODE_OPTIONS, READBACK_CONFIG, OLDPWD: _, ...others } = process.env;
  return {
    ...others,
    ...absolutePaths(handover.ledger.home),
    // With `--require ./hook.js`, Node would not start.
    NODE_OPTIONS: RELATIVE_PATH.test(NODE_OPTIONS ?? '') ? undefined : NODE_OPTIONS,
    READBACK_CONFIG: READBACK_CONFIG && orElse(undefined, EXPECTED, () => lastingConfig(handover, socket)),
  };
}

/** The variables by which a courier in any folder finds this process's programs, profiles and ledger. */
export function absolutePaths(home: string): NodeJS.ProcessEnv {
  const folders = process.env.PATH?.split(delimiter).flatMap((folder) =>
    orElse<string | []>([], isSystemError, () => resolve(folder)),
  );
  return {
    PATH: folders?.join(delimiter),
    READBACK_PROFILES: orElse(undefined, isFailure, profilesFolder),
    READBACK_HOME: home,
  };
}

/** A named config may be in the sender's folder, so the courier gets a copy in the state folder. */
function lastingConfig({ ledger, configText }: Handover, socket: string): string {
  const copy = fileFor(ledger, socket, 'toml');
  copyConfig(copy, configText);
  return copy;
}

function fileFor({ home }: MailLedger, socket: string, extension: string): string {
  return join(home, `courier-${digestOf(socket).slice(0, 8)}.${extension}`);
}
