import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { finishUpgrade } from '../courier/upgrade.ts';
import { MailLedger } from '../delivery/store.ts';
import { Profiles } from '../fleet/profiles.ts';
import { stateFolder } from '../system/config/folders.ts';
import { messageOf } from '../system/errors.ts';
import type { SocketChoice } from '../system/tmux/socket.ts';
import { Tmux } from '../system/tmux/tmux.ts';
import { broken, type Check, run } from './checks/check.ts';
import { checkAgents, examineCourier } from './checks/fleet.ts';
import { checkNotifications } from './checks/notifications.ts';
import { checkProfiles } from './checks/profiles.ts';
import { examineConfig, examineLocale, examineServer, examineState, examineTmux } from './checks/setup.ts';
import { type Context, createContext } from './shared/context.ts';

/** Every check that can be made. Only one that needs a broken piece is left out. It types nothing. */
export async function doctor(socket: SocketChoice): Promise<Check[]> {
  const tmux = new Tmux(socket);
  const home = stateFolder();
  const profiles = new Profiles();
  const checks: Check[] = [];
  async function passes(...check: Parameters<typeof run>): Promise<boolean> {
    checks.push(await run(...check));
    return checks.at(-1)?.status !== 'broken';
  }

  const hasServer =
    (await passes('tmux', () => examineTmux(tmux))) && (await passes('server', () => examineServer(tmux)));
  await passes('locale', () => examineLocale(process.env));
  await passes('config', () => examineConfig(profiles));
  const hasLedger = await passes('state', () => examineState(home));
  if (hasLedger)
    await passes('courier', () =>
      withContext(socket, profiles, home, (context) => examineCourier(context, process.env)),
    );
  if (hasLedger) checks.push(...(await withContext(socket, profiles, home, checkNotifications)));
  if (!hasServer) return [...checks, ...checkProfiles(profiles)];
  const agents = hasLedger
    ? withContext(socket, profiles, home, checkAgents)
    : checkAgentsWithoutLedger(socket, profiles);
  return [
    ...checks,
    ...(await agents.catch((error): Check[] => [{ check: 'agent', ...broken(messageOf(error)) }])),
    // Last, since a slow pattern shows only once it has met a screen.
    ...checkProfiles(profiles),
  ];
}

/** The config plays no part in a look, so a broken one is no obstacle. */
async function withContext<Result>(
  socket: SocketChoice,
  profiles: Profiles,
  home: string,
  work: (context: Context) => Result | Promise<Result>,
): Promise<Result> {
  const ledger = new MailLedger(home);
  try {
    const context = createContext(socket, { config: {}, profiles }, ledger);
    finishUpgrade(ledger, context.server.socket);
    return await work(context);
  } finally {
    ledger.db.close();
  }
}

async function checkAgentsWithoutLedger(socket: SocketChoice, profiles: Profiles): Promise<Check[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'readback-doctor-'));
  try {
    return await withContext(socket, profiles, scratch, checkAgents);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
