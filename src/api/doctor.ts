import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stateFolder } from '../config/folders.ts';
import { finishUpgrade } from '../courier/upgrade.ts';
import { messageOf } from '../errors.ts';
import { Ledger } from '../ledger/ledger.ts';
import type { SocketChoice } from '../tmux/socket.ts';
import { Tmux } from '../tmux/tmux.ts';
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
  const checks: Check[] = [];
  async function passes(...check: Parameters<typeof run>): Promise<boolean> {
    checks.push(await run(...check));
    return checks.at(-1)?.status !== 'broken';
  }

  const hasServer =
    (await passes('tmux', () => examineTmux(tmux))) && (await passes('server', () => examineServer(tmux)));
  await passes('locale', () => examineLocale(process.env));
  await passes('config', examineConfig);
  const hasLedger = await passes('state', () => examineState(home));
  if (hasLedger)
    await passes('courier', () =>
      withContext(socket, home, (context) => examineCourier(context, process.env)),
    );
  if (hasLedger) checks.push(...(await withContext(socket, home, checkNotifications)));
  if (!hasServer) return [...checks, ...checkProfiles()];
  const agents = hasLedger ? withContext(socket, home, checkAgents) : checkAgentsWithoutLedger(socket);
  return [
    ...checks,
    ...(await agents.catch((error): Check[] => [{ check: 'agent', ...broken(messageOf(error)) }])),
    // Last, since a slow pattern shows only once it has met a screen.
    ...checkProfiles(),
  ];
}

/** The config plays no part in a look, so a broken one is no obstacle. */
async function withContext<Result>(
  socket: SocketChoice,
  home: string,
  work: (context: Context) => Result | Promise<Result>,
): Promise<Result> {
  const ledger = new Ledger(home);
  try {
    const context = createContext(socket, {}, ledger);
    finishUpgrade(ledger, context.server.socket);
    return await work(context);
  } finally {
    ledger.db.close();
  }
}

async function checkAgentsWithoutLedger(socket: SocketChoice): Promise<Check[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'readback-doctor-'));
  try {
    return await withContext(socket, scratch, checkAgents);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
