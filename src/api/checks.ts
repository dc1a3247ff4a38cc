import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { MailLedger } from '../delivery/store.ts';
import type { Profiles } from '../fleet/profiles.ts';
import { loadSettings } from '../machines/context.ts';
import { configPath } from '../system/config/load.ts';
import { messageOf } from '../system/errors.ts';
import type { Tmux } from '../system/tmux/tmux.ts';

// The doctor's checks of the set-up: tmux, the locale, the config and the state folder.

export interface Finding {
  /** With a `warning` readback works, though perhaps not as its user expects. */
  status: 'ok' | 'warning' | 'broken';
  /** What was found and, unless it is `ok`, the remedy. */
  detail: string;
}

/** One line of `doctor --json`. */
export interface Check extends Finding {
  check: 'tmux' | 'server' | 'locale' | 'config' | 'profile' | 'state' | 'courier' | 'notification' | 'agent';
  /** Only on the check of one agent. */
  agent?: {
    name: string;
    pane: string;
    kind: string;
    state: string;
    /** Null where none was found that is certainly its own. */
    transcript: string | null;
    /** What proves a delivery to it, and why. Null once it has exited. */
    witness: 'transcript' | 'screen' | null;
    witnessReason: string | null;
  };
}

const OLDEST_TMUX = { major: 3, minor: 2 };
const NEEDED = `readback needs ${OLDEST_TMUX.major}.${OLDEST_TMUX.minor} or later.`;

/** Linux prints `SOURCE on /home type nfs4 (rw)`, and macOS `SOURCE on /home (nfs, nodev)`. */
const MOUNT = /^.+? on (\/.*?) (?:type (\S+) \(|\((\w+)[,)])/gm;
const NETWORK_TYPE =
  /^(nfs\d?|cifs|smb(3|fs)|afpfs|afs|webdav|ceph|lustre|gpfs|beegfs|9p|fuse\.(sshfs|glusterfs|ceph-fuse|rclone))$/;

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const warning = (detail: string): Finding => ({ status: 'warning', detail });
export const broken = (detail: string): Finding => ({ status: 'broken', detail });

/** A build from source, or OpenBSD's, may give no number of tmux's own, and is taken to be recent. */
function isTooOld(version: string): boolean {
  const [, major, minor] = /^(?:next-)?(\d+)\.(\d+)/.exec(version) ?? [];
  return (Number(major) - OLDEST_TMUX.major || Number(minor) - OLDEST_TMUX.minor) < 0;
}

export async function examineTmux(tmux: Tmux): Promise<Finding> {
  const version = (await tmux.run(['-V'])).trim().replace(/^tmux /, '');
  return isTooOld(version) ? broken(`This is tmux ${version}, and ${NEEDED} Upgrade tmux.`) : ok(version);
}

/** A server outlives an upgrade, so it has a version of its own. */
export async function examineServer(tmux: Tmux): Promise<Finding> {
  const version = (await tmux.run(['display-message', '-p', '#{version}'])).trim();
  if (!isTooOld(version)) return ok(tmux.socket);
  return broken(
    `The server at ${tmux.socket} runs tmux ${version}, and ${NEEDED} Restart it with a newer tmux.`,
  );
}

export function examineLocale(env: NodeJS.ProcessEnv): Finding {
  const variable = ['LC_ALL', 'LC_CTYPE', 'LANG'].find((name) => env[name]);
  const found = variable ? `${variable}=${env[variable]}` : 'No locale is set';
  if (/utf-?8/i.test(found)) return ok(found);
  return warning(
    `${found}, so tmux and agents may garble text that is not ASCII. Set ${variable ?? 'LANG'} to a UTF-8 locale that \`locale -a\` lists.`,
  );
}

export async function examineConfig(profiles: Profiles): Promise<Finding> {
  await loadSettings(profiles);
  return ok(existsSync(configPath()) ? configPath() : `the defaults, with no file at ${configPath()}`);
}

export async function examineState(home: string): Promise<Finding> {
  const advice = await networkDiskAdvice(home);
  if (!advice) return examineLedger(home);
  try {
    const { status, detail } = examineLedger(home);
    return status === 'broken' ? broken(`${advice} ${detail}`) : warning(advice);
  } catch (error) {
    return broken(`${advice} ${messageOf(error)}`);
  }
}

function examineLedger(home: string): Finding {
  const { db } = new MailLedger(home);
  try {
    // Throws whatever would keep a send from being recorded.
    db.transaction(() => {});
    if (db.one<{ quick_check: string }>('PRAGMA quick_check(1)')?.quick_check !== 'ok')
      return broken(
        `${db.path} is damaged. Move it aside to start afresh; \`sqlite3 FILE .recover\` can salvage its messages.`,
      );
  } finally {
    db.close();
  }
  const isShared = (statSync(home).mode & 0o077) !== 0;
  return isShared ? warning(`${home} is open to other users. Close it with \`chmod 700\`.`) : ok(home);
}

/** Where the state folder is on a network disk: the limit, and its remedy. */
async function networkDiskAdvice(home: string): Promise<string | undefined> {
  const { execa } = await import('execa');
  const env = { PATH: `${process.env.PATH}:/sbin:/bin` };
  const { stdout = '' } = await execa('mount', {
    cwd: '/',
    env,
    stdin: 'ignore',
    timeout: 5000,
    reject: false,
  });
  const type = diskTypeOf(nearestExisting(home), stdout);
  if (!NETWORK_TYPE.test(type)) return undefined;
  return `${home} is on a network disk (${type}), where SQLite's locks are not safe, and machines that share it can damage the ledger. Set READBACK_HOME to a folder on a local disk, on each machine.`;
}

/** Of the mounts that hold the path, the deepest counts. Of equal ones the last does, as NFS over autofs. */
function diskTypeOf(path: string, mounts: string): string {
  const holding = [...mounts.matchAll(MOUNT)]
    .map(([, point = '', linux, mac]) => ({ point, type: linux ?? mac ?? '' }))
    .filter(({ point }) => point === '/' || `${path}/`.startsWith(`${point}/`));
  return holding.sort((a, b) => a.point.length - b.point.length).at(-1)?.type ?? '';
}

function nearestExisting(path: string): string {
  return existsSync(path) ? realpathSync(path) : nearestExisting(dirname(path));
}
