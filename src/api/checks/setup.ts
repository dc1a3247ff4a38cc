import { existsSync, statSync } from 'node:fs';
import { MailLedger } from '../../delivery/store.ts';
import type { Profiles } from '../../fleet/profiles.ts';
import { configPath } from '../../system/config/load.ts';
import { messageOf } from '../../system/errors.ts';
import type { Tmux } from '../../system/tmux/tmux.ts';
import { loadSettings } from '../shared/settings.ts';
import { broken, type Finding, ok, warning } from './check.ts';
import { networkDiskAdvice } from './network-disk.ts';

const OLDEST_TMUX = { major: 3, minor: 2 };
const NEEDED = `readback needs ${OLDEST_TMUX.major}.${OLDEST_TMUX.minor} or later.`;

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
