import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Core } from '../delivery/core.ts';
import { messageOf } from '../errors.ts';
import { stateFolder } from '../ledger/home.ts';
import { Ledger } from '../ledger/ledger.ts';
import type { SocketChoice } from '../tmux/socket.ts';
import { Tmux } from '../tmux/tmux.ts';
import { broken, type Check, run } from './check.ts';
import { checkAgents, examineCourier } from './fleet.ts';
import { examineConfig, examineLocale, examineServer, examineState, examineTmux } from './setup.ts';

/** Every check that can be made. Only one that needs a broken piece is left out. It types nothing. */
export async function diagnose(socket: SocketChoice): Promise<Check[]> {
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
    await passes('courier', () => using(socket, home, (core) => examineCourier(core, process.env)));
  if (!hasServer) return checks;
  const agents = hasLedger ? using(socket, home, checkAgents) : checkAgentsWithoutLedger(socket);
  return [
    ...checks,
    ...(await agents.catch((error): Check[] => [{ check: 'agent', ...broken(messageOf(error)) }])),
  ];
}

/** The config plays no part in a look, so a broken one is no obstacle. */
async function using<Result>(
  socket: SocketChoice,
  home: string,
  work: (core: Core) => Result | Promise<Result>,
): Promise<Result> {
  const core = new Core(socket, {}, new Ledger(home));
  try {
    return await work(core);
  } finally {
    core.close();
  }
}

async function checkAgentsWithoutLedger(socket: SocketChoice): Promise<Check[]> {
  const scratch = mkdtempSync(join(tmpdir(), 'readback-doctor-'));
  try {
    return await using(socket, scratch, checkAgents);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
